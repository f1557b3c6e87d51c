import { ReinsError } from '../../core/errors.ts';
import {
  changesRecords,
  type LeftOutStep,
  type Plan,
  type PlanHeader,
  type RowChange,
  type Step,
} from '../../core/plan.ts';
import { accessTo } from '../../definitions/access.ts';
import type { OrgReader } from '../../salesforce/org.ts';
import { readRecords } from '../../salesforce/records.ts';
import { deletedBy, findCascades } from '../../tools/changes/cascades.ts';
import { groupByObject } from '../../tools/changes/names.ts';
import { checkAction, guardWatched } from './actions.ts';
import { outsideAccess, type Policy } from './policy.ts';
import { judgeRows } from './rows.ts';

/** A plan within the policy. An import rejects the rows that are outside it; any other plan is refused whole. */
export async function checkPlan(policy: Policy, org: OrgReader, { header, steps }: Plan): Promise<Plan> {
  if (header.source) return { header, steps: checkImport(policy, org, header, steps) };
  const checked: Step[] = [];
  for await (const step of steps) {
    if (step.transport === 'action') await checkAction(policy, org, header, step);
    checked.push(changesRecords(step) ? { ...step, rows: (await judgeRows(policy, org, step)).map(allowed) } : step);
  }
  const doomed = deletedBy(checked);
  return {
    header: {
      ...header,
      ...(header.watched && { watched: await guardWatched(policy, org, header.watched) }),
      ...(doomed.size > 0 && { notes: await checkCascades(policy, org, doomed) }),
    },
    steps: checked,
  };
}

function allowed(verdict: RowChange | ReinsError): RowChange {
  if (verdict instanceof ReinsError) throw verdict;
  return verdict;
}

/** Where the rows of a step stand once the rejected ones are out. */
interface Moved {
  position: number;
  /** Only for a step that lost rows. */
  rows?: Map<number, number>;
}

async function* checkImport(
  policy: Policy,
  org: OrgReader,
  { lane }: PlanHeader,
  steps: Plan['steps'],
): AsyncIterable<Step> {
  const moves: Moved[] = [];
  let position = 0;
  for await (const given of steps) {
    const moved: Moved = { position };
    moves.push(moved);
    if (given.transport === 'action') throw outsideAccess('An import cannot run an action.');
    if (!changesRecords(given)) {
      position++;
      yield given;
      continue;
    }
    const step = { ...given, rows: given.rows.flatMap((row) => following(row, moves) ?? []) };
    const rows: RowChange[] = [];
    const rejected: LeftOutStep['rows'] = [];
    const places = new Map<number, number>();
    for (const [index, verdict] of (await judgeRows(policy, org, step)).entries()) {
      const line = step.rows[index]?.line;
      if (verdict instanceof ReinsError && step.object === lane && line !== undefined) {
        rejected.push({ line, outcome: 'rejected', reason: verdict.message });
      } else places.set(index, rows.push(allowed(verdict)) - 1);
    }
    if (rejected.length > 0) moved.rows = places;
    const parts: Step[] = [
      ...(rows.length > 0 ? [{ ...step, rows }] : []),
      ...(rejected.length > 0 ? [{ transport: 'none' as const, rows: rejected }] : []),
    ];
    position += parts.length;
    yield* parts;
  }
}

/** A row that awaits an earlier one follows it to its new place, or out of the plan. */
function following(row: RowChange, moves: Moved[]): RowChange | undefined {
  const { awaits } = row;
  const moved = awaits && moves[awaits.step];
  if (!awaits || !moved) return row;
  const index = moved.rows ? moved.rows.get(awaits.row) : awaits.row;
  return index === undefined ? undefined : { ...row, awaits: { ...awaits, step: moved.position, row: index } };
}

/** The tool saw only the open dependents, so they are looked for again. Returns what the card should say of them. */
async function checkCascades(
  policy: Policy,
  org: OrgReader,
  doomed: Map<string, string[]>,
): Promise<PlanHeader['notes']> {
  const refusal = outsideAccess('Salesforce would also delete dependent records that this agent may not delete.');
  const { depthOf, uncounted, notes } = await findCascades(org, doomed);
  const whollyOpen = (name: string): boolean => policy.allows('delete', name) && !accessTo(policy.access, name)?.where;
  if (!uncounted.every(whollyOpen)) throw refusal;
  for (const { object, ids } of await groupByObject(org, [...depthOf.keys()])) {
    if (!policy.allows('delete', object.name)) throw refusal;
    const where = (await policy.object(org, object.name)).rowRule()?.toSoql();
    const open = where ? await readRecords(org, { object: object.name, fields: [], values: ids, where }) : ids;
    if (open.length < ids.length) throw refusal;
  }
  return notes;
}
