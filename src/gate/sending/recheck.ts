import { SECOND } from '../../core/clock.ts';
import { type Problem, ReinsError } from '../../core/errors.ts';
import type { Values } from '../../core/json.ts';
import { changesRecords, type RecordsStep, type WatchedRecord } from '../../core/plan.ts';
import { fieldOf, matchText } from '../../salesforce/fields.ts';
import type { OrgReader } from '../../salesforce/org.ts';
import { readRecords, valueAt } from '../../salesforce/records.ts';
import type { Store } from '../../store/store.ts';
import type { PlannedCall } from '../calls/stored-call.ts';
import { stale } from '../plans/stale.ts';
import { stepsOf } from '../plans/steps.ts';
import { childrenOf } from '../undo/children.ts';

interface Rechecked {
  /** Why a row may no longer be sent, by its position. */
  changed: Map<number, Problem>;
  /** When each record was last modified, by id, for a conditional write. */
  modifiedAt: Map<string, string>;
}

type Expected = { id?: string | undefined; values: Values };

/** Reads again what the card relied on. Edits to other fields do not count. */
export async function recheckStep(org: OrgReader, step: RecordsStep): Promise<Rechecked> {
  const expected = step.rows.map(({ id, before, guard }) => ({ id, values: { ...before, ...guard } }));
  const ids = step.rows.flatMap(({ id }) => id ?? []);
  const [result, taken, children] = await Promise.all([
    compare(org, step.object, expected, step.operation === 'undelete'),
    takenKeys(org, step),
    childrenOf(org, step.object, step.onlyChildless ? ids : []),
  ]);
  for (const [position, { id = '' }] of step.rows.entries()) {
    if (children.has(id))
      result.changed.set(position, stale('record_changed', `${step.object} ${id} has kept or gained related records`));
  }
  for (const position of taken) {
    result.changed.set(
      position,
      stale('record_changed', `A ${step.object} with the same ${step.matchKey} has appeared`),
    );
  }
  return result;
}

/** Rechecks all that would make the call stale, and throws if it is. Gives what it found, by step. */
export async function recheckWhole(store: Store, org: OrgReader, call: PlannedCall): Promise<Map<number, Rechecked>> {
  const { watched = [], onChange } = call.plan.header;
  const checked = new Map<number, Rechecked>();
  // A read that runs at once has only just been checked, and another round trip would learn nothing.
  const justRead = call.category === 'read' && store.clock() - Date.parse(call.createdAt) < SECOND;
  if (!justRead) await recheckWatched(org, watched);
  if (onChange === 'skip') return checked;
  for await (const { position, step } of stepsOf(store.db, call)) {
    if (changesRecords(step)) checked.set(position, unchanged(await recheckStep(org, step)));
  }
  return checked;
}

function unchanged(rechecked: Rechecked): Rechecked {
  const [problem] = rechecked.changed.values();
  if (problem) throw ReinsError.from(problem);
  return rechecked;
}

async function recheckWatched(org: OrgReader, watched: WatchedRecord[]): Promise<void> {
  for (const object of new Set(watched.map((record) => record.object))) {
    const expected = watched.filter((record) => record.object === object);
    unchanged(await compare(org, object, expected, false));
  }
}

async function compare(
  org: OrgReader,
  object: string,
  expected: Expected[],
  includeDeleted: boolean,
): Promise<Rechecked> {
  const result: Rechecked = { changed: new Map(), modifiedAt: new Map() };
  const ids = expected.flatMap(({ id }) => id ?? []);
  if (ids.length === 0) return result;
  const fields = new Set(['Id', ...expected.flatMap(({ values }) => Object.keys(values))]);
  if ((await org.describe(object)).fields.some(({ name }) => name === 'LastModifiedDate'))
    fields.add('LastModifiedDate');
  const found = await readRecords(org, { object, fields: [...fields], values: ids, includeDeleted });
  const byId = new Map(found.map((record) => [record.Id, record]));
  for (const [position, { id, values }] of expected.entries()) {
    if (!id) continue;
    const record = byId.get(id);
    const differing = Object.keys(values).filter((field) => record && valueAt(record, field) !== values[field]);
    const subject = `${object} ${id}`;
    if (!record) result.changed.set(position, stale('record_changed', `${subject} was deleted or unshared`));
    if (differing.length > 0)
      result.changed.set(position, stale('record_changed', `${differing.join(', ')} of ${subject} changed`));
    if (typeof record?.LastModifiedDate === 'string') result.modifiedAt.set(id, record.LastModifiedDate);
  }
  return result;
}

async function takenKeys(org: OrgReader, { object, matchKey, rows }: RecordsStep): Promise<number[]> {
  const keys = rows.flatMap(({ absentKey }) => absentKey ?? []);
  if (!matchKey || keys.length === 0) return [];
  const field = fieldOf(await org.describe(object), matchKey);
  const found = await readRecords(org, { object, fields: [matchKey], by: matchKey, values: keys });
  const taken = new Set(found.map((record) => matchText(field, record[matchKey])));
  return rows.flatMap(({ absentKey }, position) =>
    absentKey != null && taken.has(matchText(field, absentKey)) ? position : [],
  );
}
