import type { LanguageModelV3StreamPart, LanguageModelV3Usage } from '@ai-sdk/provider';
import { MINUTE, SECOND } from '../core/clock.ts';
import { ReinsError } from '../core/errors.ts';
import { sha256 } from '../core/json.ts';
import { type Reply, type ReplyPart, textOf } from './entries.ts';
import { explain, ModelError } from './model-errors.ts';
import type { ModelRequest } from './model-request.ts';
import type { ModelSettings } from './model-settings.ts';
import type { Usage } from './prices.ts';
import { openStream } from './providers.ts';

const LONGEST_REPLY_MS = 10 * MINUTE;

type Answer = Pick<Reply, 'parts' | 'finish' | 'usage' | 'firstTokenMs'>;
export type Attempt = { digest: string; ms: number } & ({ answer: Answer } | { error: ReinsError; text: string });

/** Sends one request, once, and streams its text to `onText`. It never throws. `signal` aborts with a `ReinsError`. */
export async function askModel(
  settings: ModelSettings,
  request: ModelRequest,
  signal: AbortSignal,
  onText: (delta: string) => void,
): Promise<Attempt> {
  const deadline = new Deadline(settings, signal);
  const reading = new Reading(onText);
  let digest = '';
  try {
    const stream = await openStream(settings, request, deadline.signal, (body) => {
      digest = sha256(body);
    });
    const reader = stream.getReader();
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      deadline.heard();
      reading.take(next.value);
    }
    return { digest, ms: reading.elapsed(), answer: reading.answer() };
  } catch (thrown) {
    const { reason } = deadline.signal;
    deadline.hangUp();
    const error = reason instanceof ReinsError ? reason : explain(thrown, settings);
    return { digest, ms: reading.elapsed(), error, text: reading.text() };
  } finally {
    deadline.dispose();
  }
}

/** Ends a request that is silent for too long, that runs for too long, or whose turn is aborted. */
class Deadline {
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;
  readonly #turn: AbortSignal;
  readonly #silence: NodeJS.Timeout;
  readonly #total: NodeJS.Timeout;
  readonly #follow = (): void => this.#controller.abort(this.#turn.reason);

  constructor({ provider, name, silenceMs }: ModelSettings, turn: AbortSignal) {
    const after = (ms: number, what: string, next: string): NodeJS.Timeout =>
      setTimeout(() => {
        this.#controller.abort(new ModelError('model_timeout', `${provider}:${name} ${what} ${ms / SECOND} s.`, next));
      }, ms);
    this.#silence = after(silenceMs, 'sent nothing for', 'Try again, or raise REINS_MODEL_TIMEOUT.');
    this.#total = after(Math.max(LONGEST_REPLY_MS, silenceMs * 2), 'did not finish in', 'Ask for less at a time.');
    this.#turn = turn;
    if (turn.aborted) this.#follow();
    turn.addEventListener('abort', this.#follow);
  }

  heard(): void {
    this.#silence.refresh();
  }

  hangUp(): void {
    this.#controller.abort();
  }

  dispose(): void {
    clearTimeout(this.#silence);
    clearTimeout(this.#total);
    this.#turn.removeEventListener('abort', this.#follow);
  }
}

/** Gathers a stream into a reply. */
class Reading {
  readonly #started = performance.now();
  readonly #onText: (delta: string) => void;
  readonly #parts: ReplyPart[] = [];
  readonly #blocks = new Map<string, Extract<ReplyPart, { text: string }>>();
  #firstTokenMs: number | undefined;
  #end: Extract<LanguageModelV3StreamPart, { type: 'finish' }> | undefined;

  constructor(onText: (delta: string) => void) {
    this.#onText = onText;
  }

  take(part: LanguageModelV3StreamPart): void {
    if (part.type === 'error') throw part.error;
    if (part.type === 'finish') this.#end = part;
    if (part.type === 'stream-start' || part.type === 'response-metadata' || part.type === 'raw') return;
    this.#firstTokenMs ??= this.elapsed();
    const metadata = part.providerMetadata as ReplyPart['metadata'];
    if (part.type === 'tool-call') {
      this.#parts.push({ type: 'tool', id: part.toolCallId, tool: part.toolName, input: part.input, metadata });
      return;
    }
    const type = part.type.split('-')[0];
    if ((type !== 'text' && type !== 'reasoning') || !('id' in part)) return;
    let block = this.#blocks.get(type + part.id);
    if (!block) {
      block = { type, text: '' };
      this.#blocks.set(type + part.id, block);
      this.#parts.push(block);
    }
    if (metadata) block.metadata = metadata;
    if ('delta' in part) block.text += part.delta;
    if (part.type === 'text-delta' && part.delta !== '') this.#onText(part.delta);
  }

  /** A stream that ends without saying why was cut short, and its tool calls may be too. */
  answer(): Answer {
    const reason = this.#end?.finishReason;
    if (!this.#end || !reason || reason.unified === 'error' || (reason.unified === 'other' && !reason.raw)) {
      throw new Error('the stream ended early');
    }
    const firstTokenMs = this.#firstTokenMs ?? this.elapsed();
    return { parts: this.#parts, finish: reason.unified, usage: usageOf(this.#end.usage), firstTokenMs };
  }

  text(): string {
    return textOf(this.#parts);
  }

  elapsed(): number {
    return Math.round(performance.now() - this.#started);
  }
}

function usageOf({ inputTokens, outputTokens }: LanguageModelV3Usage): Usage | undefined {
  const { total: input, cacheRead = 0, cacheWrite = 0 } = inputTokens;
  return input === undefined ? undefined : { input, output: outputTokens.total ?? 0, cacheRead, cacheWrite };
}
