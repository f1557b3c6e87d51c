import type { Card } from '../../core/card.ts';
import { HOUR } from '../../core/clock.ts';
import { ReinsError } from '../../core/errors.ts';
import { digestOf, sha256 } from '../../core/json.ts';
import { changesRecords, type Plan, type Step } from '../../core/plan.ts';
import type { OrgUser } from '../../salesforce/org.ts';
import type { StepRow } from '../../store/tables.ts';
import type { FrozenPlan, StoredCall } from '../calls/stored-call.ts';
import { CardBuilder } from './card-builder.ts';
import { sizeOf } from './steps.ts';
import { Wishes } from './wishes.ts';

const HOLD_MS = 24 * HOUR;

type Asked = Pick<StoredCall, 'id' | 'userId' | 'agent' | 'tool' | 'toolVersion' | 'category'>;

export interface Frozen {
  plan: Omit<FrozenPlan, 'review'>;
  card: Card;
  /** Rows and action inputs to send. */
  size: number;
}

export function digestOfPlan(
  { id, userId, agent, tool, toolVersion }: Asked,
  { orgId, header, stepHashes }: Pick<FrozenPlan, 'orgId' | 'header' | 'stepHashes'>,
): string {
  return digestOf({ version: 1, id, orgId, userId, agent, tool, toolVersion, header, stepHashes });
}

/** Reads a plan's steps once, handing each to `keep`, and derives all else from them. */
export async function freeze(
  call: Asked,
  user: OrgUser,
  { header, steps }: Plan,
  now: () => number,
  keep: (row: StepRow, step: Step) => Promise<void>,
): Promise<Frozen> {
  const card = new CardBuilder(header);
  const stepHashes: string[] = [];
  const wishes = new Wishes();
  let size = 0;
  for await (const step of steps) {
    if (call.category === 'read' && changesRecords(step)) {
      throw new ReinsError('tool', 'read_tool_writes', `${call.tool} is a read, yet it would change records.`);
    }
    card.add(step);
    if (header.intent === undefined) await wishes.add(step);
    size += sizeOf(step);
    const body = JSON.stringify(step);
    const position = stepHashes.push(sha256(body)) - 1;
    const state = sizeOf(step) > 0 ? 'waiting' : 'done';
    const results = { succeeded: 0, skipped: 0, outcome: null, checkpoint: null };
    await keep({ call_id: call.id, position, state, size: sizeOf(step), body, ...results }, step);
  }
  const signed = { header, orgId: user.org.id, stepHashes };
  // Reading twice is harmless, so a read is never another's duplicate.
  const intent = call.category === 'read' ? call.id : (header.intent ?? wishes.total);
  const intentKey = digestOf({ userId: call.userId, intent });
  const plan = { ...signed, digest: digestOfPlan(call, signed), intentKey, expiresAt: now() + HOLD_MS };
  return { plan, size, card: card.build(user, plan.digest, plan.expiresAt) };
}
