import { toProblem } from '../core/errors.ts';
import type { Gate } from '../gate/gate.ts';
import type { Offer, Session } from '../gate/requests.ts';
import { type Entry, type EntryBody, isCutOff, type Notice, type Reply, textOf, toolUses } from './entries.ts';
import type { Emit, TurnEnd } from './events.ts';
import { LEASE_MS, type Log } from './log.ts';
import { type Briefing, ModelSteps } from './model-step.ts';
import { ToolCalls } from './tool-calls.ts';

export interface TurnContext {
  gate: Gate;
  session: Session;
  offer: Offer;
  briefing: Briefing;
  log: Log;
  emit: Emit;
  /** Aborted with a `ReinsError`. */
  controller: AbortController;
}

const STATUS_AFTER = { paused: 'paused', done: 'idle', error: 'failed' } as const;

/** Runs a turn under its lease, from wherever the log stands. It never throws. */
export async function runTurn(context: TurnContext, message?: EntryBody): Promise<TurnEnd> {
  const { gate, session, log, controller } = context;
  const stop = gate.watchStop(session);
  stop.signal.addEventListener('abort', () => controller.abort(stop.signal.reason));
  const heartbeat = setInterval(() => log.renew().catch((error) => controller.abort(error)), LEASE_MS / 3);
  const end = await loop(context, message).catch((error): TurnEnd => {
    const problem = toProblem(error);
    log.add({ type: 'failure', problem });
    return { type: 'error', error: problem };
  });
  clearInterval(heartbeat);
  stop.dispose();
  return log.save(STATUS_AFTER[end.type]).then(
    () => end,
    (error): TurnEnd => ({ type: 'error', error: toProblem(error) }),
  );
}

/**
 * One commit a step: a reply is stored before its calls are made, and their results are stored with the next reply.
 * Results lost to a crash in between are had again from the gate, by key.
 */
async function loop(context: TurnContext, message?: EntryBody): Promise<TurnEnd> {
  const { gate, session, offer, briefing, log, emit, controller } = context;
  const calls = new ToolCalls(gate, session, log, emit);
  const model = new ModelSteps(briefing, log, emit, controller.signal);
  const reads = new Set(offer.tools.filter(({ category }) => category === 'read').map(({ name }) => name));

  const interrupted = log.entries.findLast(isSpoken);
  if (interrupted?.type === 'reply' && toolUses(interrupted).length > 0) await calls.make(interrupted, reads);
  await calls.catchUp();
  if (message) {
    log.add(message);
    await log.save();
  }

  while (!isFinal(log.entries.findLast(isSpoken))) {
    const waiting = calls.waiting(since(log.entries, ({ type }) => type === 'reply' || type === 'message'));
    if (waiting.length > 0) return { type: 'paused', waiting };
    await gate.assertRunning(session);
    const steps = since(log.entries, (entry) => entry.type === 'message' || isFinal(entry));
    const { maxToolIterations } = offer.agent;
    const reply = await model.ask(steps.filter(({ type }) => type === 'reply').length >= maxToolIterations);
    if (isFinal(reply)) {
      const notice = noticeOf(reply, maxToolIterations);
      if (notice) {
        log.add(notice);
        emit(notice);
      }
    } else {
      await log.save();
      await calls.make(reply, reads);
    }
  }
  return { type: 'done', waiting: calls.waiting() };
}

/** Whether the model hears of this entry. */
function isSpoken({ type }: Entry): boolean {
  return type === 'message' || type === 'reply' || type === 'results' || type === 'outcomes';
}

function isFinal(entry: Entry | undefined): boolean {
  return entry?.type === 'reply' && toolUses(entry).length === 0;
}

function since(entries: Entry[], isStart: (entry: Entry) => boolean): Entry[] {
  return entries.slice(entries.findLastIndex(isStart) + 1);
}

/** Said by Reins, so that the user knows of an unfinished answer whatever the model makes of it. */
function noticeOf(reply: Reply, maxSteps: number): Notice | undefined {
  const notice = (code: Notice['code'], text: string): Notice => ({ type: 'notice', code, text });
  const unmade = reply.parts.flatMap((part) => (part.type === 'tool' ? part.tool : []));
  const left = unmade.length > 0 ? ` These calls were not made: ${unmade.join(', ')}.` : '';
  if (reply.request.closing) {
    const text = `The agent has used its ${maxSteps} tool steps, and may not have finished.${left}`;
    return notice('iteration_limit', `${text} Send another message to let it go on.`);
  }
  if (isCutOff(reply)) {
    const cause = reply.finish === 'length' ? "the model's output limit" : "the provider's content filter";
    return notice('reply_cut_off', `The reply was cut off by ${cause}.${left}`);
  }
  return textOf(reply.parts).trim() === '' ? notice('empty_reply', 'The model answered with no text.') : undefined;
}
