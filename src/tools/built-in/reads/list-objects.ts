import { suggest } from '../../../core/nearest.ts';
import type { ObjectSummary } from '../../../salesforce/org.ts';
import { row } from '../../results/cells.ts';
import { isTelling, mentions } from './labels.ts';
import { NO_RECORDS, readTool, TEXT } from './read-tool.ts';

const MOST_SHOWN = 300;

export const listObjects = readTool<{ search?: string }>({
  name: 'list_objects',
  description:
    "List the objects this user can query. Use to find an object's API name. Does not show fields or records.",
  optional: { search: TEXT },
  reach: NO_RECORDS,
  async run({ search }, { org }) {
    const all = (await org.listObjects()).filter(({ queryable }) => queryable);
    const found = search ? all.filter((object) => mentions(object, search)) : all;
    if (search && found.length === 0) {
      return {
        text: `No object matches. ${suggest(
          search,
          all.map(({ name }) => name),
          'Try a shorter word.',
        )}`,
        rows: 0,
      };
    }
    // An org has about a thousand objects, most of which only the platform uses.
    const main = found.length > MOST_SHOWN ? found.filter(({ custom, searchable }) => custom || searchable) : found;
    const shown = main.toSorted((a, b) => Number(b.custom) - Number(a.custom)).slice(0, MOST_SHOWN);
    const extent =
      shown.length < found.length
        ? `${shown.length} of ${found.length} objects. Find others with search.`
        : `Objects: ${shown.length}.`;
    return { text: [extent, ...shown.map(line)].join('\n'), rows: 0 };
  },
});

function line(object: ObjectSummary): string {
  return isTelling(object) ? row([object.name, object.label]) : object.name;
}
