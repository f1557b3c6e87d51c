import { isDeepStrictEqual } from 'node:util';
import { isOpen } from '../../src/core/call.ts';
import { type Entry, type Evidence, UNDER_WAY } from './evidence.ts';
import type { Span, Trouble, Write } from './history.ts';

/** Yields one finding for each thing that it looked at: nothing if all is well, and otherwise what is wrong. */
type Check = (evidence: Evidence) => Iterable<string | false>;

export const INVARIANTS = {
  approved: ['No write without an approval of that exact plan', approved],
  once: ['No row written twice', once],
  stopped: ['No send claimed after a stop has committed', stopped],
  landed: ['A write that landed is succeeded, partial or unknown', landed],
  succeeded: ['A succeeded call is in the ledger exactly once', succeeded],
  unharmed: ['An approval that met no fault succeeded', unharmed],
  finished: ['No approved call is left hanging', finished],
  acknowledged: ['Nothing acknowledged is lost', acknowledged],
  chain: ['The audit chain verifies', ({ verdict }) => [!verdict.intact && `${verdict.brokenAt}: ${verdict.reason}`]],
  alive: ['No node ends by itself', ({ deaths }) => [deaths > 0 && `${deaths} did`]],
} satisfies Record<string, [string, Check]>;

export type Invariant = keyof typeof INVARIANTS;

function statusOf({ calls }: Evidence, write: Write | undefined): string {
  return calls.get(write?.callId ?? '')?.status ?? 'missing';
}

function* approved({ landings, history, approvals }: Evidence): Iterable<string | false> {
  for (const [name, rows] of landings) {
    const write = history.writes.get(name);
    if (!write?.approvals.length || approvals.get(write.callId ?? '') !== write.digest) {
      yield `${name || 'An unmarked row'} landed, and nobody approved it`;
      continue;
    }
    const other = rows.find(({ userId, operation, id, mark, values }) => {
      const asked = [write.userId, write.operation, write.recordId ?? id, write.rows.get(mark)];
      return !isDeepStrictEqual([userId, operation, id, { ...values }], asked);
    });
    yield other !== undefined && `${name} landed as ${JSON.stringify(other)}`;
  }
}

function* once({ landings }: Evidence): Iterable<string | false> {
  for (const [name, rows] of landings) {
    yield new Set(rows.map(({ mark }) => mark)).size < rows.length && `A row of ${name} landed more than once`;
  }
}

/** Of a job, only the one request that had already left may still end during a stop. */
function* stopped({ audit, calls }: Evidence): Iterable<string | false> {
  const inForce = new Map<string, Map<string | null, string | undefined>>();
  for (const { seq, type, call_id, payload } of audit) {
    if (type === 'stop.set' && !inForce.has(keyOf(payload))) inForce.set(keyOf(payload), new Map());
    if (type === 'stop.lifted') inForce.delete(keyOf(payload));
    const call = calls.get(call_id ?? '');
    if (!call || (type !== 'call.sending' && type !== 'step.ended')) continue;
    const keys = ['all ', `agent ${call.agent}`, `tool ${call.tool}`, `user ${call.user_id}`];
    const stops = keys.flatMap((key) => inForce.get(key) ?? []);
    const isLate = stops.some(
      (ended) => type === 'call.sending' || (ended.get(call_id) ?? payload.position) !== payload.position,
    );
    for (const ended of stops) ended.set(call_id, payload.position);
    yield isLate && `Call ${call_id} went on during a stop, at entry ${seq}`;
  }
}

function keyOf({ scope, target }: Entry['payload']): string {
  return `${scope} ${target}`;
}

function* landed(evidence: Evidence): Iterable<string | false> {
  for (const name of evidence.landings.keys()) {
    const status = statusOf(evidence, evidence.history.writes.get(name));
    yield !['succeeded', 'partial', 'unknown'].includes(status) && `${name} landed, and its call is ${status}`;
  }
}

function* succeeded(evidence: Evidence): Iterable<string | false> {
  for (const write of evidence.history.writes.values()) {
    if (statusOf(evidence, write) !== 'succeeded') continue;
    const rows = evidence.landings.get(write.name) ?? [];
    const requests = new Set(rows.map(({ request }) => request)).size;
    const isWhole = rows.length === write.rows.size && (write.isJob || requests === 1);
    yield !isWhole && `${write.name} succeeded, with ${rows.length} of ${write.rows.size} rows in ${requests} entries`;
  }
}

function* unharmed(evidence: Evidence): Iterable<string | false> {
  const { history, audit, calls } = evidence;
  const troubles: Trouble[] = [...history.troubles, ...stopSpans(audit)];
  const endedAt = new Map(audit.map(({ call_id, at }) => [call_id, at]));
  for (const write of history.writes.values()) {
    const status = statusOf(evidence, write);
    if (!write.approvals.some(({ acknowledged }) => acknowledged) || status === 'denied') continue;
    // A job may outlive the request that approved it, and go on at any node.
    const end = write.isJob ? (endedAt.get(write.callId ?? '') ?? 0) : 0;
    const met = ({ from, to, node }: Trouble): boolean =>
      write.approvals.some(
        (own) => from <= Math.max(own.to, end) && own.from <= to && (write.isJob || (node ?? own.node) === own.node),
      );
    if (history.hit.has(write.name) || troubles.some(met)) continue;
    yield status !== 'succeeded' &&
      `${write.name} met no fault, and is ${status}: ${calls.get(write.callId ?? '')?.text}`;
  }
}

function stopSpans(audit: Entry[]): Span[] {
  const switches = audit.filter(({ type }) => type.startsWith('stop.'));
  const liftOf = (set: Entry): Entry | undefined =>
    switches.find(
      ({ seq, type, payload }) => seq > set.seq && type === 'stop.lifted' && keyOf(payload) === keyOf(set.payload),
    );
  return switches
    .filter(({ type }) => type === 'stop.set')
    .map((set) => ({ from: set.at, to: (liftOf(set)?.at ?? Number.POSITIVE_INFINITY) + 100 }));
}

function* finished({ calls, approvals }: Evidence): Iterable<string | false> {
  for (const id of approvals.keys()) {
    yield UNDER_WAY.some((status) => status === calls.get(id)?.status) &&
      `Call ${id} is still ${calls.get(id)?.status}`;
  }
}

function* acknowledged({ history, audit, calls, approvals }: Evidence): Iterable<string | false> {
  const recorded = new Set(audit.map(({ type, call_id, payload }) => `${type} ${call_id ?? payload.reason}`));
  for (const { id, status } of history.told) {
    const now = calls.get(id)?.status;
    const isKept = recorded.has(`call.${status} ${id}`) && now !== undefined && (isOpen(status) || now === status);
    yield !isKept && `Call ${id} was ${status}. It is now ${now ?? 'missing'}, or its entry is gone`;
  }
  for (const reason of history.stops) yield !recorded.has(`stop.set ${reason}`) && `The stop ${reason} is gone`;
  for (const { callId = '', approvals: asked } of history.writes.values()) {
    if (!asked.some((approval) => approval.acknowledged) || calls.get(callId)?.status === 'denied') continue;
    yield !(approvals.has(callId) && recorded.has(`call.approved ${callId}`)) && `The approval of ${callId} is gone`;
  }
}
