import { ReinsError } from '../../../core/errors.ts';
import type { JsonObject } from '../../../core/json.ts';
import type { ObjectDescribe, OrgReader } from '../../../salesforce/org.ts';
import { tabulate } from '../../results/table.ts';
import { summaryFields } from './chosen-fields.ts';
import { readTool, TEXT, TEXTS } from './read-tool.ts';

const USUAL_OBJECTS = ['Account', 'Contact', 'Lead', 'Opportunity', 'Case'];
const MOST_OBJECTS = 15;
const MOST_MATCHES = 50;
const FEWEST_PER_OBJECT = 10;

export const searchRecords = readTool<{ text: string; objects?: string[] }>({
  name: 'search_records',
  description:
    'Find records by words in names, emails, phones or other text. Use when you have a name but no id. Does not take wildcards or filters, and may miss very recent changes.',
  required: { text: { ...TEXT, minLength: 2, maxLength: 200 } },
  optional: { objects: { ...TEXTS, maxItems: MOST_OBJECTS } },
  async run({ text, objects: named }, { org }) {
    const objects = await objectsToSearch(org, named);
    const limit = Math.max(Math.floor(MOST_MATCHES / objects.length), FEWEST_PER_OBJECT);
    // Salesforce tells no total, so one match beyond the limit is how a cut shows.
    const request = {
      text,
      objects: objects.map((object) => ({ name: object.name, fields: summaryFields(object) })),
      limit: limit + 1,
    };
    const found = await org.search(request);

    const parts = [
      `Searched ${objects.map(({ name }) => name).join(', ')}.${found.length === 0 ? ' Nothing matches.' : ''}`,
    ];
    let rows = 0;
    for (const { name } of objects) {
      const matches = found.filter(({ attributes }) => (attributes as JsonObject).type === name);
      if (matches.length === 0) continue;
      const { header, lines } = tabulate(matches.slice(0, limit), { brief: true });
      const extent = matches.length > limit ? `first ${limit}; more match, so add words` : lines.length;
      parts.push(`\n${name}: ${extent}`, header, ...lines.map(([line]) => line));
      rows += lines.length;
    }
    return { text: parts.join('\n'), rows };
  },
});

async function objectsToSearch(org: OrgReader, named: string[] | undefined): Promise<ObjectDescribe[]> {
  const names = named?.length ? named : await usualObjects(org);
  const objects = await Promise.all(names.map((name) => org.describe(name)));
  const unsearchable = objects.find(({ searchable }) => !searchable);
  if (objects.length > 0 && !unsearchable) return [...new Map(objects.map((object) => [object.name, object])).values()];
  const message = unsearchable
    ? `${unsearchable.name} cannot be searched.`
    : 'This user can search none of the usual objects.';
  throw new ReinsError('salesforce', 'not_searchable', message, 'Name other objects, or query with LIKE.');
}

async function usualObjects(org: OrgReader): Promise<string[]> {
  const searchable = (await org.listObjects())
    .filter((object) => object.searchable && object.queryable)
    .map(({ name }) => name);
  const custom = searchable.filter((name) => name.endsWith('__c'));
  return [...USUAL_OBJECTS.filter((name) => searchable.includes(name)), ...custom].slice(0, MOST_OBJECTS);
}
