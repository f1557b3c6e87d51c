import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../core/clock.ts';
import { sha256 } from '../core/json.ts';
import { type Operation, observed } from '../core/telemetry.ts';
import type { ModelBudget } from '../gate/budgets/model-spend.ts';
import type { Attempt, askModel } from './ask-model.ts';
import { fitWindow, sizeOf } from './context-window.ts';
import type { Entry, Reply, ReplyPart, Setup, Window } from './entries.ts';
import type { Emit } from './events.ts';
import type { Log } from './log.ts';
import { ModelError } from './model-errors.ts';
import { buildRequest } from './model-request.ts';
import type { ModelSettings } from './model-settings.ts';
import { costOf } from './prices.ts';

const BACKOFF_MS = [0.5 * SECOND, 2 * SECOND];
const LONGEST_WAIT_MS = 30 * SECOND;

/** What a turn asks its model with. */
export interface Briefing {
  settings: ModelSettings;
  ask: typeof askModel;
  setup: Setup;
  budget: ModelBudget | undefined;
  /** The bytes of conversation that fit the model's context. */
  room: number;
}

/** A turn's dealings with the model. Each request goes into the log, whatever comes of it. */
export class ModelSteps {
  readonly #briefing: Briefing;
  readonly #log: Log;
  readonly #emit: Emit;
  readonly #signal: AbortSignal;
  #room: number;
  #setupPosition: number | undefined;

  constructor(briefing: Briefing, log: Log, emit: Emit, signal: AbortSignal) {
    this.#briefing = briefing;
    this.#room = briefing.room;
    this.#log = log;
    this.#emit = emit;
    this.#signal = signal;
  }

  /** Asks for the next reply. A request is tried again only while the user has seen nothing of its answer. */
  async ask(closing: boolean): Promise<Reply & Entry> {
    const { settings, setup, budget } = this.#briefing;
    await budget?.assertLeft();
    this.#setupPosition ??= this.#recordSetup();
    for (let tries = 0; ; tries++) {
      this.#signal.throwIfAborted();
      const shape = { setup: this.#setupPosition, window: this.#fit(), closing };
      const sent = buildRequest(setup, this.#log.entries, shape);
      const attempt = await observed(modelRequest(settings), () =>
        this.#briefing.ask(settings, sent, this.#signal, (delta) => this.#emit({ type: 'text', delta })),
      );
      const request = { ...shape, digest: attempt.digest, ms: attempt.ms };
      if ('answer' in attempt) {
        const { answer } = attempt;
        const cost = answer.usage && settings.price && costOf(answer.usage, settings.price);
        await budget?.spend(cost);
        const parts = this.#withUniqueIds(answer.parts);
        return this.#log.add({ type: 'reply', model: setup.model, request, ...answer, parts, cost });
      }
      const { error, text } = attempt;
      this.#log.add({ type: 'failed-request', request, problem: error.problem, text });
      if (text !== '' || !(error instanceof ModelError) || !(await this.#prepareRetry(error, tries, shape.window))) {
        throw error;
      }
    }
  }

  async #prepareRetry({ problem, retryAfterMs }: ModelError, tries: number, { from, clip }: Window): Promise<boolean> {
    const backoff = BACKOFF_MS[tries];
    if (backoff === undefined) return false;
    if (problem.code === 'context_exceeded') {
      const carried = this.#log.entries.filter(({ position }) => position >= from);
      this.#room = sizeOf(carried, clip) * 0.6;
      return true;
    }
    if (retryAfterMs === undefined || retryAfterMs > LONGEST_WAIT_MS) return false;
    await sleep(retryAfterMs || backoff, undefined, { signal: this.#signal }).catch(() => {});
    return true;
  }

  #recordSetup(): number {
    const { state } = this.#log;
    const digest = sha256(JSON.stringify(this.#briefing.setup));
    if (state.setup?.digest !== digest)
      state.setup = { digest, position: this.#log.add(this.#briefing.setup).position };
    return state.setup.position;
  }

  #fit(): Window {
    const { state, entries } = this.#log;
    const window = fitWindow(entries, state.window, this.#room);
    if (window.dropped > state.window.dropped) {
      this.#tell(
        `To fit its context, the model no longer sees your first ${window.dropped} message(s) or their answers.`,
      );
    }
    if (window.clip !== undefined && state.window.clip === undefined) {
      this.#tell(`To fit its context, the model sees only the first ${window.clip} characters of long tool results.`);
    }
    state.window = window;
    return window;
  }

  #tell(text: string): void {
    const notice = { type: 'notice', code: 'context_trimmed', text } as const;
    this.#log.add(notice);
    this.#emit(notice);
  }

  /** Some servers number each reply's calls from zero, or use characters that another provider would refuse. */
  #withUniqueIds(parts: ReplyPart[]): ReplyPart[] {
    const { entries, state } = this.#log;
    const earlier = entries.flatMap((entry) => (entry.type === 'reply' ? entry.parts : []));
    const taken = new Set([...earlier, ...state.open].flatMap((part) => ('id' in part ? part.id : [])));
    return parts.map((part, index) => {
      if (part.type !== 'tool') return part;
      const usable = /^[\w-]{1,64}$/.test(part.id) && !taken.has(part.id);
      const id = usable ? part.id : `reins_${entries.at(-1)?.position}_${index}`;
      taken.add(id);
      return { ...part, id };
    });
  }
}

function modelRequest({ provider, name }: { provider: string; name: string }): Operation<Attempt> {
  return {
    name: 'reins.model.request',
    labels: { provider, model: name },
    outcome: (attempt) => ({ 'error.type': 'error' in attempt ? attempt.error.problem.code : undefined }),
  };
}
