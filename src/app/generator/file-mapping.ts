import { z } from 'zod';
import { fold } from '../../files/header.ts';
import { findField } from '../../salesforce/fields.ts';
import { type FieldDescribe, type ObjectDescribe, type OrgReader, undefinedIfRefused } from '../../salesforce/org.ts';
import { faulty } from './interview.ts';
import { type Brief, type Recipe, type Sketch, snakeCase } from './proposal.ts';
import { describeSample, readSample } from './sample.ts';

const TASK =
  'Map the file into one object. "columns" takes each header, exactly as written, to a field\'s API name, or to a ' +
  'lookup by a field of the parent such as Account.Name. Leave out a column that fits no field. An update or upsert ' +
  'needs a "matchKey": a mapped field that tells which record a row is. "fixed" gives a value for every row, as for a ' +
  'required field that has no column. Set "locale", such as pt-BR, only if the dates or numbers show it.';

const answer = z.object({
  tool: z.string(),
  description: z.string(),
  object: z.string(),
  operation: z.enum(['insert', 'update', 'upsert']),
  matchKey: z.string().optional(),
  columns: z.record(z.string(), z.string()),
  fixed: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).optional(),
  locale: z.string().optional(),
});
type Answer = z.infer<typeof answer>;

/** Each object tried costs a describe, so with none named only these and the first custom ones are. */
const USUAL_OBJECTS = ['Account', 'Contact', 'Lead', 'Opportunity', 'Case', 'Product2', 'Task'];
const MOST_TRIED = 30;
const VERBS = { insert: 'Create', update: 'Update', upsert: 'Create or update' };

export async function mappingRecipe(brief: Brief, org: OrgReader): Promise<Recipe<Answer>> {
  if (!brief.file) throw faulty('A mapping starts from a sample file.', 'Add a CSV or Excel file with its headers.');
  const sample = await readSample(brief.file);
  const headers = sample.headers.filter(Boolean);
  const sketch = async ({ tool, ...rest }: Answer): Promise<Sketch> => {
    const invented = Object.keys(rest.columns).filter((header) => !headers.includes(header));
    if (invented.length > 0) throw faulty(`The file has no column ${invented.join(', ')}.`);
    const unmapped = headers.filter((header) => !Object.hasOwn(rest.columns, header));
    return { definition: { tool, kind: 'file-mapping', ...rest }, unmapped };
  };
  return {
    async derive() {
      const object = brief.object ? await org.describe(brief.object) : await bestFit(org, headers);
      return sketch(derive(object, headers, brief.description));
    },
    task: TASK,
    facts: [describeSample(sample)],
    objects: brief.object ? [brief.object] : undefined,
    rowsSent: sample.rows.length,
    answer,
    sketch,
  };
}

function derive(object: ObjectDescribe, headers: string[], description: string | undefined): Answer {
  const columns = matchColumns(object, headers);
  const fields = Object.values(columns).flatMap((target) => findField(object, target) ?? []);
  const key =
    fields.find(({ type }) => type === 'id') ??
    fields.find(({ externalId, unique }) => externalId || unique) ??
    fields.find(({ type }) => type === 'email');
  const operation = key ? (key.type === 'id' ? 'update' : 'upsert') : 'insert';
  const matched = key ? `, matched by ${key.label}` : '';
  return {
    tool: snakeCase(`import_${object.name}_file`),
    description: description ?? `${VERBS[operation]} ${object.labelPlural} from an attached file${matched}.`,
    object: object.name,
    operation,
    ...(key && { matchKey: key.name }),
    columns,
  };
}

/** A header goes to the field that has it as its name or label, whatever the case, accents and spaces. */
function matchColumns({ fields }: ObjectDescribe, headers: string[]): Record<string, string> {
  const free = new Set(fields.filter(({ createable, type }) => createable || type === 'id'));
  const columns = new Map<string, string>();
  for (const header of headers) {
    for (const field of free) {
      const target = targetIn(field, fold(header));
      if (!target) continue;
      columns.set(header, target);
      free.delete(field);
      break;
    }
  }
  return Object.fromEntries(columns);
}

function targetIn({ name, label, relationshipName, referenceTo }: FieldDescribe, header: string): string | undefined {
  const among = (...names: string[]): boolean => names.some((each) => fold(each) === header);
  const parent = relationshipName?.replace(/__r$/, '');
  if (parent === 'Owner' && among(parent)) return parent;
  if (parent && referenceTo.length === 1 && among(parent, `${parent} Name`)) return `${relationshipName}.Name`;
  return among(name, label, name.replace(/__c$/, '')) ? name : undefined;
}

async function bestFit(org: OrgReader, headers: string[]): Promise<ObjectDescribe> {
  const tried = (await org.listObjects())
    .filter(({ name, createable }) => createable && (USUAL_OBJECTS.includes(name) || name.endsWith('__c')))
    .sort((a, b) => Number(a.custom) - Number(b.custom))
    .slice(0, MOST_TRIED);
  const described = await Promise.all(tried.map(({ name }) => org.describe(name).catch(undefinedIfRefused)));
  const [best, second] = described
    .flatMap((object) => (object ? { object, matches: Object.keys(matchColumns(object, headers)).length } : []))
    .sort((a, b) => b.matches - a.matches);
  if (best && best.matches > (second?.matches ?? 0)) return best.object;
  throw faulty('The headers alone do not tell which object the rows are for.', 'Choose the object.');
}
