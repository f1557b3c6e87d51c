import { askModel } from '../../agent/ask-model.ts';
import { textOf } from '../../agent/entries.ts';
import type { ModelRequest } from '../../agent/model-request.ts';
import { type ModelSettings, parseModelName } from '../../agent/model-settings.ts';
import { costOf } from '../../agent/prices.ts';
import { ReinsError } from '../../core/errors.ts';
import { sha256 } from '../../core/json.ts';
import type { Exchange, Recording } from './recordings.ts';

/** What answers the messages of one run of a case: a model, or its recording. */
export interface CaseModel {
  settings: ModelSettings;
  ask: typeof askModel;
}

export interface Spend {
  inputTokens: number;
  outputTokens: number;
  /** In dollars. It is null when some reply had no price or no count of tokens. */
  cost: number | null;
}

export const NO_SPEND: Spend = { inputTokens: 0, outputTokens: 0, cost: 0 };

export function addSpend(a: Spend, b: Spend): Spend {
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    cost: a.cost === null || b.cost === null ? null : a.cost + b.cost,
  };
}

/** Asks a real model, and keeps what it says and what that costs. */
export class LiveModel implements CaseModel {
  readonly settings: ModelSettings;
  readonly exchanges: Exchange[] = [];
  readonly #aliases = new Aliases();
  spend = NO_SPEND;

  constructor(settings: ModelSettings) {
    this.settings = settings;
  }

  readonly ask: typeof askModel = async (settings, request, signal, onText) => {
    const attempt = await askModel(settings, request, signal, onText);
    if ('error' in attempt) return attempt;
    const { parts, finish, usage } = attempt.answer;
    const cost = usage && settings.price ? costOf(usage, settings.price) : null;
    this.spend = addSpend(this.spend, { inputTokens: usage?.input ?? 0, outputTokens: usage?.output ?? 0, cost });
    const said = parts.flatMap((part): Exchange['parts'] => {
      if (part.type === 'tool') return [{ type: 'tool', id: part.id, tool: part.tool, input: part.input }];
      return part.type === 'text' ? [{ type: 'text', text: part.text }] : [];
    });
    const digests = digestsOf(request, this.#aliases);
    this.exchanges.push({ request: digests, parts: JSON.parse(this.#aliases.hide(JSON.stringify(said))), finish });
    return attempt;
  };
}

const CHANGES: Record<keyof Exchange['request'], string> = {
  prompt: 'the prompt has changed',
  tools: 'the tools on offer have changed',
  conversation: 'a message, a tool result or a judged expectation has changed',
};

/** Gives a recording's replies, for as long as each request is the one that was answered then. */
export class RecordedModel implements CaseModel {
  readonly settings: ModelSettings;
  readonly #left: Exchange[];
  readonly #aliases = new Aliases();

  constructor({ model, contextTokens, exchanges }: Recording) {
    this.settings = { ...parseModelName(model), contextTokens, url: '', silenceMs: 0, price: FREE };
    this.#left = [...exchanges];
  }

  readonly ask: typeof askModel = async (_settings, request, _signal, onText) => {
    const next = this.#left.shift();
    const now = digestsOf(request, this.#aliases);
    const changed = (['prompt', 'tools', 'conversation'] as const).find((key) => now[key] !== next?.request[key]);
    if (!next || changed) {
      const error = outOfDate(next && changed ? CHANGES[changed] : 'the case goes on after it ends');
      return { digest: '', ms: 0, error, text: '' };
    }
    const parts: Exchange['parts'] = JSON.parse(this.#aliases.reveal(JSON.stringify(next.parts)));
    onText(textOf(parts));
    return { digest: '', ms: 0, answer: { parts, finish: next.finish, firstTokenMs: 0 } };
  };
}

const FREE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export function outOfDate(because: string): ReinsError {
  const next = 'Run "reins test --record" with a model.';
  return new ReinsError('model', 'recording_out_of_date', `The recording is out of date: ${because}.`, next);
}

/** Reasoning and a provider's own metadata are not recorded, so they are no part of a digest. */
function digestsOf({ prompt: [system, ...messages], tools }: ModelRequest, aliases: Aliases): Exchange['request'] {
  const conversation = messages.map(({ role, content }) => ({
    role,
    content: typeof content === 'string' ? content : content.filter(({ type }) => type !== 'reasoning'),
  }));
  const digest = (value: unknown): string => {
    const text = JSON.stringify(value ?? null, (key, inner) => (key === 'providerOptions' ? undefined : inner));
    return sha256(aliases.hide(text)).slice(0, 16);
  };
  return { prompt: digest(system), tools: digest(tools), conversation: digest(conversation) };
}

/**
 * Stands numbers in for what differs between two runs on the same day: the practice org's port, and the ids of calls,
 * cursors and files. Those all begin with the time, which stands still during a case.
 */
class Aliases {
  readonly #seen: string[] = [];

  hide(text: string): string {
    const time = Date.now().toString(36).padStart(9, '0');
    return text.replace(new RegExp(String.raw`${time}[0-9a-z]{9}|http://127\.0\.0\.1:\d+`, 'g'), (found) => {
      if (!this.#seen.includes(found)) this.#seen.push(found);
      return `{{varies:${this.#seen.indexOf(found)}}}`;
    });
  }

  reveal(text: string): string {
    return text.replace(/\{\{varies:(\d+)\}\}/g, (alias, at) => this.#seen[Number(at)] ?? alias);
  }
}
