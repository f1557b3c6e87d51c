import { ReinsError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/json.ts';
import { suggest } from '../../core/nearest.ts';
import { objectOfId } from '../../salesforce/ids.ts';
import type { OrgRecord } from '../../salesforce/org.ts';
import type { Case } from './case.ts';
import type { References } from './references.ts';
import type { Stage } from './stage.ts';

type RecordSource = Case['records'][string];

/** Finds or creates the record that a case names, and reads all its fields. */
export async function recordFrom(stage: Stage, source: RecordSource, references: References): Promise<OrgRecord> {
  if ('query' in source) return wholeRecord(stage, await found(stage, references.inQuery(source.query)));
  if ('create' in source)
    return wholeRecord(stage, await created(stage, source.create, references.fill(source.fields)));
  const id = stage.org.references.get(source.seed);
  if (id) return wholeRecord(stage, id);
  const next = suggest(source.seed, stage.org.references.keys(), "Use a referenceId or ref of the project's data.");
  throw new ReinsError('input', 'record_not_found', `No seed record is named ${source.seed}.`, next);
}

export async function wholeRecord({ admin }: Stage, id: string): Promise<OrgRecord> {
  const org = admin.reader();
  return org.get<OrgRecord>(`/sobjects/${(await objectOfId(org, id)).name}/${id}`);
}

async function found({ admin }: Stage, soql: string): Promise<string> {
  const { records, totalSize } = await admin.reader().query(soql);
  const id = (records[0]?.attributes as JsonObject | undefined)?.url?.toString().split('/').at(-1);
  if (totalSize === 1 && id) return id;
  const next = totalSize > 1 ? 'Narrow it, or add ORDER BY and LIMIT 1.' : 'Correct it, or create the record instead.';
  throw new ReinsError('input', 'record_not_found', `The query finds ${records.length} records, and not one.`, next);
}

async function created({ admin }: Stage, object: string, body: JsonObject = {}): Promise<string> {
  const { name } = await admin.reader().describe(object);
  // The record is to be as the case wrote it, with its owner, and even if it resembles another.
  const headers = { 'Sforce-Auto-Assign': 'FALSE', 'Sforce-Duplicate-Rule-Header': 'allowSave=true' };
  const reply = await admin.send({ method: 'POST', path: `/sobjects/${name}`, headers, body });
  if (reply.outcome !== 'answered') throw ReinsError.from(reply.problem);
  return String((reply.body as JsonObject).id);
}
