import type { LeftOutStep, RecordsStep, RowChange, Step } from '../../core/plan.ts';
import { textOf } from '../../files/source.ts';
import type { OrgReader } from '../../salesforce/org.ts';
import { BULK_ABOVE_ROWS, inRequests, namesIn } from '../changes/requests.ts';
import { type Campaign, MEMBER, membersAmong } from './campaign.ts';
import type { Mapping } from './mapping.ts';
import type { Survey } from './survey.ts';
import { Batch, type Verdict } from './verdicts.ts';

const JOB_ROWS = 10_000;
/** Wide rows make smaller batches, so that memory and uploads stay bounded. */
const BATCH_CHARACTERS = 4_000_000;

export interface Import {
  org: OrgReader;
  mapping: Mapping;
  survey: Survey;
  campaign: Campaign | undefined;
  assignmentRuleId: string | undefined;
}

/** The plan's steps, a batch of the file at a time, so that memory does not grow with the file. */
export async function* planSteps(job: Import): AsyncIterable<Step> {
  let position = 0;
  for await (const batch of loadedBatches(job)) {
    const verdicts = await batch.verdicts();
    const own = (['create', 'update'] as const).flatMap((operation) => recordSteps(job, batch, operation, verdicts));
    const members = job.campaign ? await memberSteps(job, job.campaign, verdicts, own, position) : [];
    const leftOut: LeftOutStep = { transport: 'none', rows: verdicts.filter((verdict) => 'line' in verdict) };
    const steps = [...own, ...members, ...(leftOut.rows.length > 0 ? [leftOut] : [])];
    position += steps.length;
    yield* steps;
  }
}

/** The org answers for one batch while the next is read from the file. */
async function* loadedBatches(job: Import): AsyncIterable<Batch> {
  let loading: Promise<Batch> | undefined;
  for await (const batch of batches(job)) {
    const loaded = await loading;
    loading = batch.load(job.org).then(() => batch);
    // It is awaited on the next round, and must not count as unhandled until then.
    loading.catch(() => {});
    if (loaded) yield loaded;
  }
  if (loading) yield await loading;
}

async function* batches({ mapping, survey }: Import): AsyncIterable<Batch> {
  let [batch, characters] = [new Batch(mapping, survey), 0];
  for await (const rows of survey.table.rows()) {
    for (const row of rows) {
      batch.add(row);
      for (const cell of row.cells) characters += textOf(cell).length;
      if (batch.size < JOB_ROWS && characters < BATCH_CHARACTERS) continue;
      yield batch;
      [batch, characters] = [new Batch(mapping, survey), 0];
    }
  }
  if (batch.size > 0) yield batch;
}

function recordSteps(job: Import, batch: Batch, operation: 'create' | 'update', verdicts: Verdict[]): RecordsStep[] {
  const { object, key, columns, config } = job.mapping;
  const changes = verdicts.flatMap((verdict) => (verdict.outcome === operation ? verdict.change : []));
  const allowDuplicates = config.duplicateAlerts === 'allow';
  const lookups = columns.filter(({ lookup }) => lookup).map(({ field }) => field.name);
  // Bulk API cannot be told to save despite an alert.
  return inRequests(changes, !allowDuplicates && job.survey.rows > BULK_ABOVE_ROWS).map((request) => ({
    ...request,
    operation,
    object: object.name,
    matchKey: key?.field.name,
    assignmentRuleId: job.assignmentRuleId,
    allowDuplicates,
    matchUnshared: true,
    names: namesIn(request.rows, lookups, batch.names),
  }));
}

/** A person whose own row is sent joins the campaign only if that row succeeds. */
async function memberSteps(
  { org, survey }: Import,
  campaign: Campaign,
  verdicts: Verdict[],
  own: RecordsStep[],
  firstPosition: number,
): Promise<RecordsStep[]> {
  const { id, name: campaignName, personField: field, values } = campaign;
  const unchanged = verdicts.filter((verdict) => verdict.outcome === 'unchanged');
  const known = [...unchanged, ...own.flatMap(({ rows }) => rows)].flatMap((row) => row.id ?? []);
  const members = await membersAmong(org, campaign, known);
  const afterOwn = own.flatMap(({ rows }, step) =>
    rows.flatMap(({ id: person, line, name }, row): RowChange[] => {
      if (person && members.has(person)) return [];
      const after = person ? { ...values, [field]: person } : values;
      return [{ line, name, before: {}, after, awaits: { field, step: firstPosition + step, row } }];
    }),
  );
  const atOnce = unchanged
    .filter((row) => !members.has(row.id))
    .map(({ id: person, line }) => ({ line, before: {}, after: { ...values, [field]: person } }));
  return inRequests([...afterOwn, ...atOnce], survey.rows > BULK_ABOVE_ROWS).map((request) => ({
    ...request,
    operation: 'create',
    object: MEMBER,
    names: { [id]: campaignName },
  }));
}
