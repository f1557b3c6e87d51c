import { ReinsError, toProblem } from '../../core/errors.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import { OrgError } from '../../salesforce/org.ts';
import { openAttachment } from '../../store/attachments.ts';
import type { ReadResult, RunContext } from '../../tools/kind.ts';
import { costOfRead } from '../budgets/charges.ts';
import { OverBudget, spend } from '../budgets/ledger.ts';
import { assertQuotaLeft } from '../budgets/org-quota.ts';
import type { GateContext } from '../context.ts';
import { type Admission, admit, assertRunning, assignedTool, usable } from '../offer/admission.ts';
import { buildOffer } from '../offer/offer.ts';
import { findTools, SYSTEM_TOOLS } from '../offer/system-tools.ts';
import { hold } from '../plans/hold.ts';
import type { CallRequest } from '../requests.ts';
import { approveUnattended } from '../sending/decisions.ts';
import { stoppedAtCommit } from '../stops.ts';
import { ATTACHED_FILE, resultsOf } from '../untrusted/exposure.ts';
import { markRows } from '../untrusted/mark.ts';
import { UntrustedWatch } from '../untrusted/watch.ts';
import { again, checkCall } from './again.ts';
import { boundedArguments, checkArguments } from './arguments.ts';
import { Attempt } from './attempt.ts';
import { firstCall, keyOf, onceForKey } from './keys.ts';
import { insertCall, loadCall, type StoredCall } from './stored-call.ts';
import { ownCall } from './views.ts';

/** Takes one call as far as it can go without a person. It throws only when nothing can be recorded. */
export async function enter(gate: GateContext, request: CallRequest, earlier?: StoredCall): Promise<StoredCall> {
  const attempt = new Attempt(request, gate.store.clock());
  attempt.earlier = earlier;
  let call: StoredCall;
  try {
    call = await run(gate, request, attempt);
  } catch (error) {
    return recordFailure(gate, attempt, error);
  }
  return call.status === 'pending' && call.plan?.review.automatic ? approveUnattended(gate, call) : call;
}

export function recordFailure(gate: GateContext, attempt: Attempt, error: unknown): Promise<StoredCall> {
  const orgFailed = error instanceof OrgError && attempt.call.category === 'read';
  const call = attempt.failing(orgFailed ? 'failed' : 'refused', toProblem(error));
  // The key stays free: nothing happened, so a retry deserves a fresh try.
  return gate.store.commit(async (tx) => {
    await insertCall(tx, call, false);
    if (error instanceof OverBudget) await error.report(tx);
    return call;
  });
}

async function run(gate: GateContext, request: CallRequest, attempt: Attempt): Promise<StoredCall> {
  const { call } = attempt;
  call.args = boundedArguments(request.args);
  attempt.key = keyOf(request, call.args);
  const first = attempt.key && (await firstCall(gate.store.db, attempt.key));
  if (first) return again(gate, call, await ownCall(gate, first.userId, first.id), 'key');

  if (call.tool === 'call_tool') {
    const inner = await checkArguments(SYSTEM_TOOLS.call_tool.inputSchema, call.args);
    call.tool = String(inner.name).slice(0, 128);
    call.args = boundedArguments(inner.arguments);
  }
  const snapshot = await gate.snapshot();
  assertRunning(snapshot, call);
  const admission = await admit(gate, snapshot, request, attempt.observe);
  if (call.tool === 'check_call') return checkCall(gate, admission, call);
  if (call.tool === 'find_tools') {
    const { query } = await checkArguments(SYSTEM_TOOLS.find_tools.inputSchema, call.args);
    return release(gate, admission, attempt, await findTools(await buildOffer(gate, admission), String(query)));
  }

  const tool = assignedTool(admission, call.tool);
  call.toolVersion = tool.version;
  call.category = tool.category;
  await assertQuotaLeft(gate, admission);
  admission.watch = new UntrustedWatch(admission.agent.untrusted);
  attempt.watch = admission.watch;
  const prepared = await usable(gate, admission, tool);
  const args: JsonObject = await checkArguments(prepared.inputSchema, call.args);
  attempt.opaque = prepared.reach.opaque === true;
  const result = await prepared.run(args, runContext(gate, admission, call));
  return 'header' in result
    ? hold(gate, admission, attempt, result, { args })
    : release(gate, admission, attempt, result);
}

export function runContext(gate: GateContext, admission: Admission, call: Pick<StoredCall, 'id' | 'tool'>): RunContext {
  const { org, user, record, agent, watch } = admission;
  return {
    org: watch?.reader(org) ?? org,
    user,
    record,
    callId: call.id,
    now: gate.store.clock(),
    recipients: agent.recipients,
    async attachment(handle) {
      const file = await openAttachment(gate.store, user.id, handle);
      watch?.add([ATTACHED_FILE]);
      return file;
    },
    async resume(cursor): Promise<Json> {
      const earlier = await loadCall(gate.store.db, cursor).catch(() => undefined);
      const same = earlier?.userId === user.id && earlier.agent === agent.name && earlier.tool === call.tool;
      if (same && earlier.continuation !== undefined) {
        watch?.add(earlier.untrusted);
        return earlier.continuation;
      }
      throw new ReinsError('input', 'invalid_cursor', 'That is not a cursor of this tool.', 'Call again without one.');
    },
  };
}

/** A result leaves the gate only once its audit entry is on disk, and not at all if a stop got there first. */
function release(
  gate: GateContext,
  { snapshot, agent }: Admission,
  attempt: Attempt,
  result: ReadResult,
): Promise<StoredCall> {
  const sources = [...(attempt.watch?.sources() ?? []), ...(attempt.opaque ? resultsOf(attempt.call.tool, agent) : [])];
  const call = attempt.ending({
    status: 'succeeded',
    text: markRows(result.text, sources),
    continuation: result.continuation,
    untrusted: sources.length > 0 ? sources : undefined,
  });
  return gate.store.commit(async (tx) => {
    const stopped = await stoppedAtCommit(tx, call, snapshot);
    if (stopped) throw ReinsError.from(stopped);
    return onceForKey(tx, attempt.key, async () => {
      await spend(tx, call, agent.budgets, costOfRead(call.tool, result.rows));
      await insertCall(tx, call, attempt.key !== undefined);
      return call;
    });
  });
}
