import type { ApproverRule } from '../../core/card.ts';
import { MINUTE } from '../../core/clock.ts';
import { ReinsError } from '../../core/errors.ts';
import { changesRecords } from '../../core/plan.ts';
import { resolvePath } from '../../salesforce/fields.ts';
import { isMember, loadMemberships } from '../../salesforce/identity.ts';
import { objectOfId } from '../../salesforce/ids.ts';
import { type Memberships, type OrgReader, undefinedIfRefused } from '../../salesforce/org.ts';
import { readRecords } from '../../salesforce/records.ts';
import type { PlannedCall, StoredCall } from '../calls/stored-call.ts';
import type { GateContext, Snapshot } from '../context.ts';
import { stepsOf } from '../plans/steps.ts';
import { stoppedBy } from '../stops.ts';
import { describeApprovers } from './wording.ts';

export function needsSecondPerson(call: StoredCall): boolean {
  return (call.plan?.review.approvers.length ?? 0) > 0;
}

/** Asks the org afresh, with the approver's own connection. */
export async function assertApprover(gate: GateContext, userId: string, call: PlannedCall): Promise<void> {
  const { approvers } = call.plan.review;
  if (userId === call.userId) throw notApprover('second_person_needed', approvers);
  const org = (await gate.actor(userId)).connection.reader();
  if (!(await qualifies(approvers, () => loadMemberships(org, userId)))) throw notApprover('not_approver', approvers);
  if (await canRead(gate, org, call)) return;
  const message = 'An approver must be able to read every record and field on the card, and you cannot.';
  throw new ReinsError('policy', 'approver_cannot_read', message, 'Leave it to another approver.');
}

/** Whether this user may look at a call in order to decide it. The answer may be a minute old. */
export async function isApprover(gate: GateContext, userId: string, call: StoredCall): Promise<boolean> {
  if (!needsSecondPerson(call) || userId === call.userId) return false;
  if (call.status !== 'pending') return call.decidedBy === userId;
  const planned = call as PlannedCall;
  const org = (await gate.actor(userId)).connection.reader();
  if (!(await qualifies(planned.plan.review.approvers, () => org.memberships()))) return false;
  return gate.remember(`approver ${userId} ${call.id}`, MINUTE, () => canRead(gate, org, planned));
}

/**
 * Just before sending. A process without the approver's connection cannot look at records as they would, and asks
 * through the requester's whether they are still active and still a member.
 */
export async function recheckApprover(
  gate: GateContext,
  call: PlannedCall,
  snapshot: Snapshot,
  requester: OrgReader,
): Promise<void> {
  const { decidedBy: userId = '', agent, plan } = call;
  const stillMay = async (): Promise<boolean> => {
    if (stoppedBy(snapshot.stops, { userId, agent, despiteStops: call.despiteStops })) return false;
    if (await gate.isSignedIn(userId)) return assertApprover(gate, userId, call).then(() => true);
    const active = await readRecords(requester, {
      object: 'User',
      fields: [],
      values: [userId],
      where: 'IsActive = true',
    });
    return active.length > 0 && qualifies(plan.review.approvers, () => loadMemberships(requester, userId));
  };
  if (await stillMay().catch(undefinedIfRefused)) return;
  const next = 'Run `reins renew` with its id, for a fresh approval.';
  throw new ReinsError('policy', 'approver_changed', 'The person who approved it no longer may.', next);
}

async function qualifies(rules: ApproverRule[], memberships: () => Promise<Memberships>): Promise<boolean> {
  const narrow = rules.filter(({ groups, permissionSets }) => groups.length + permissionSets.length > 0);
  if (narrow.length === 0) return true;
  const held = await memberships();
  return narrow.every((wanted) => isMember(held, wanted));
}

function notApprover(code: string, approvers: ApproverRule[]): ReinsError {
  return new ReinsError('policy', code, describeApprovers(approvers), 'They find it with `reins calls --to-approve`.');
}

/** Covers every row of an import, not just the card's examples, since an approver can download them all. */
async function canRead(gate: GateContext, org: OrgReader, call: PlannedCall): Promise<boolean> {
  const sees = async (object: string, ids: string[], fields: string[], includeDeleted = false): Promise<boolean> => {
    const described = await org.describe(object);
    await Promise.all([...new Set(fields)].map((path) => resolvePath(org, described, path)));
    const values = new Set(ids);
    return (await readRecords(org, { object, fields: [], values, includeDeleted })).length === values.size;
  };
  const seesAll = async (): Promise<boolean> => {
    for await (const { step } of stepsOf(gate.store.db, call)) {
      if (!changesRecords(step)) continue;
      const ids = step.rows.flatMap(({ id }) => id ?? []);
      const fields = step.rows.flatMap(({ before, after }) => Object.keys({ ...before, ...after }));
      if (!(await sees(step.object, ids, fields, call.plan.header.undo !== undefined))) return false;
    }
    const others = await otherRecords(org, call);
    return (await Promise.all([...others].map(([object, { ids, fields }]) => sees(object, ids, fields)))).every(
      Boolean,
    );
  };
  return (await seesAll().catch(undefinedIfRefused)) ?? false;
}

/** The records that the card relies on or names, without changing them, by object. */
async function otherRecords(
  org: OrgReader,
  { card, plan }: PlannedCall,
): Promise<Map<string, { ids: string[]; fields: string[] }>> {
  const lookups = (card?.changes ?? [])
    .flatMap(({ fields }) => fields)
    .flatMap((field) => [...(field.oldName ? [field.old] : []), ...(field.newName ? [field.new] : [])]);
  const named = await Promise.all(
    [...new Set(lookups.map(String))].map(async (id) => ({ id, object: (await objectOfId(org, id)).name, values: {} })),
  );
  const byObject = new Map<string, { ids: string[]; fields: string[] }>();
  for (const { object, id, values } of [...(plan.header.watched ?? []), ...named]) {
    const group = byObject.get(object) ?? { ids: [], fields: [] };
    group.ids.push(id);
    group.fields.push(...Object.keys(values));
    byObject.set(object, group);
  }
  return byObject;
}
