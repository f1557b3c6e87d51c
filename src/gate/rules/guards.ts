import { ReinsError } from '../../core/errors.ts';
import { changesRecords, type Plan, type RecordsStep, type Step } from '../../core/plan.ts';
import type { OrgReader } from '../../salesforce/org.ts';
import { readRecords, valueAt } from '../../salesforce/records.ts';
import type { Rulebook } from './rulebook.ts';

/**
 * Adds to each row the present values of the fields that rules read. The stored plan then holds all that the rules
 * go by, and the check before sending notices when any of it has changed.
 */
export async function* withGuards({ header, steps }: Plan, rulebook: Rulebook, org: OrgReader): AsyncGenerator<Step> {
  // Only an undo has steps on records that are still in the recycle bin.
  const includeDeleted = header.undo !== undefined;
  for await (const step of steps) {
    yield changesRecords(step) && step.operation !== 'create'
      ? await guarded(step, rulebook, org, includeDeleted)
      : step;
  }
}

async function guarded(
  step: RecordsStep,
  rulebook: Rulebook,
  org: OrgReader,
  includeDeleted: boolean,
): Promise<RecordsStep> {
  const read = (await rulebook.forStep(step)).flatMap(({ condition }) => condition?.fields ?? []);
  const fields = [...new Set(read.map(({ path }) => path))].filter((path) =>
    step.rows.some(({ before, guard = {} }) => !Object.hasOwn(before, path) && !Object.hasOwn(guard, path)),
  );
  if (fields.length === 0) return step;
  const { object, rows } = step;
  const values = rows.flatMap(({ id }) => id ?? []);
  const records = await readRecords(org, { object, fields, values, includeDeleted });
  const byId = new Map(records.map((record) => [record.Id, record]));
  return {
    ...step,
    rows: rows.map((row) => {
      const record = byId.get(row.id);
      if (!record) {
        const message = `The approval rules cannot be checked, because ${object} ${row.id} cannot be read.`;
        throw new ReinsError('policy', 'rule_failed', message, 'Try again.');
      }
      const missing = fields.filter((path) => !Object.hasOwn(row.before, path));
      return {
        ...row,
        guard: { ...Object.fromEntries(missing.map((path) => [path, valueAt(record, path)])), ...row.guard },
      };
    }),
  };
}
