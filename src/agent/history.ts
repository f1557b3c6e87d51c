import type { Call } from '../core/call.ts';
import { type Problem, ReinsError } from '../core/errors.ts';
import { sha256 } from '../core/json.ts';
import type { Gate } from '../gate/gate.ts';
import type { Store } from '../store/store.ts';
import type { ConversationRow } from '../store/tables.ts';
import { type Entry, type FileNote, type Notice, resultsIn, textOf } from './entries.ts';
import { readEntries } from './log.ts';
import { buildRequest } from './model-request.ts';
import type { Usage } from './prices.ts';
import { wireBody } from './providers.ts';

const DEFAULT_PAGE = 50;
const MAX_PAGE = 500;

export interface Conversation {
  id: string;
  userId: string;
  agent: string;
  recordId?: string | undefined;
  title: string;
  /** `interrupted` means that its process died during a turn. That, `paused` and `failed` go on with `resume`. */
  status: ConversationRow['status'] | 'interrupted';
  createdAt: string;
  updatedAt: string;
}

export interface ConversationFilter {
  agent?: string | undefined;
  /** Everyone's conversations, for holders of View All Data. */
  everyone?: boolean | undefined;
  /** The last id of the previous page. */
  before?: string | undefined;
  limit?: number | undefined;
}

export type TranscriptItem =
  | { type: 'user'; text: string; files: FileNote[] }
  | { type: 'assistant'; text: string }
  | { type: 'call'; call: Call }
  | Notice
  | { type: 'error'; error: Problem };

export interface Timeline {
  conversation: Conversation;
  entries: Entry[];
  /** Each call that an entry names, as it stands now, by id. */
  calls: Record<string, Call>;
  /** `cost` is in dollars, and absent unless every reply has one. */
  totals: { requests: number; modelMs: number; usage: Usage; cost?: number | undefined };
}

/** Reads conversations, for their user and for holders of View All Data. */
export class History {
  readonly #store: Store;
  readonly #gate: Gate;

  constructor(store: Store, gate: Gate) {
    this.#store = store;
    this.#gate = gate;
  }

  /** Newest first. */
  async list(userId: string, { agent, everyone, before, limit }: ConversationFilter = {}): Promise<Conversation[]> {
    if (everyone && !(await this.#viewsAll(userId))) {
      const message = "Reading other people's conversations takes View All Data.";
      throw new ReinsError('policy', 'not_permitted', message, 'List your own.');
    }
    let query = this.#store.db.selectFrom('conversations').selectAll();
    if (!everyone) query = query.where('user_id', '=', userId);
    if (agent) query = query.where('agent', '=', agent);
    if (before) query = query.where('id', '<', before);
    const page = query.orderBy('id', 'desc').limit(Math.max(1, Math.min(limit ?? DEFAULT_PAGE, MAX_PAGE)));
    return (await page.execute()).map((row) => this.#fromRow(row));
  }

  /** What the user may not read is reported as missing, so that an id gives nothing away. */
  async get(userId: string, id: string): Promise<Conversation> {
    const row = await this.#store.db.selectFrom('conversations').selectAll().where('id', '=', id).executeTakeFirst();
    if (row && (row.user_id === userId || (await this.#viewsAll(userId)))) return this.#fromRow(row);
    throw noSuchConversation(id);
  }

  /** As a person reads it. Each call appears once, where it was made, as it stands now. */
  async transcript(userId: string, id: string): Promise<{ conversation: Conversation; items: TranscriptItem[] }> {
    const conversation = await this.get(userId, id);
    const entries = await readEntries(this.#store.db, id, { setups: false });
    const unshown = await this.#callsOf(conversation, entries);
    return { conversation, items: entries.flatMap((entry) => toItems(entry, unshown)) };
  }

  /** For the debugger: the whole log. `request` gives the body behind any of its replies. */
  async timeline(userId: string, id: string): Promise<Timeline> {
    const conversation = await this.get(userId, id);
    const entries = await readEntries(this.#store.db, id);
    const calls = Object.fromEntries(await this.#callsOf(conversation, entries));
    return { conversation, entries, calls, totals: totalsOf(entries) };
  }

  /**
   * The body of the request that the entry at `position` answers, built again from the log. `exact` says that its hash
   * is that of the body sent, which only a later release that words requests otherwise can make false.
   */
  async request(userId: string, id: string, position: number): Promise<{ body: string; exact: boolean }> {
    await this.get(userId, id);
    const { db } = this.#store;
    const at = async (place: number): Promise<Entry | undefined> =>
      Number.isSafeInteger(place) ? (await readEntries(db, id, { from: place, to: place }))[0] : undefined;
    const entry = await at(position);
    const request = entry && 'request' in entry ? entry.request : undefined;
    const setup = request && (await at(request.setup));
    if (!request || setup?.type !== 'setup') {
      const message = `Entry ${position} of this conversation is not a model request.`;
      throw new ReinsError('input', 'request_not_found', message, 'Take a position from the timeline.');
    }
    const entries = await readEntries(db, id, { from: request.window.from, to: position - 1, setups: false });
    const body = await wireBody(setup.model, buildRequest(setup, entries, request));
    return { body, exact: sha256(body) === request.digest };
  }

  async #callsOf({ userId }: Conversation, entries: Entry[]): Promise<Map<string, Call>> {
    const ids = [...new Set(resultsIn(entries).map(({ callId }) => callId))];
    const calls = await Promise.all(ids.map((id) => this.#gate.get(userId, id)));
    return new Map(calls.map((call) => [call.id, call]));
  }

  async #viewsAll(userId: string): Promise<boolean> {
    return (await (await this.#gate.reader(userId)).user()).viewAllData;
  }

  #fromRow(row: ConversationRow): Conversation {
    const lapsed = row.lease_until !== null && row.lease_until <= this.#store.clock();
    return {
      id: row.id,
      userId: row.user_id,
      agent: row.agent,
      recordId: row.record_id ?? undefined,
      title: row.title,
      status: lapsed ? 'interrupted' : row.status,
      createdAt: new Date(row.created_at).toISOString(),
      updatedAt: new Date(row.updated_at).toISOString(),
    };
  }
}

export function noSuchConversation(id: string): ReinsError {
  return new ReinsError('input', 'conversation_not_found', `You have no conversation "${id}".`, 'Check the id.');
}

function toItems(entry: Entry, unshown: Map<string, Call>): TranscriptItem[] {
  switch (entry.type) {
    case 'message':
      return [{ type: 'user', text: entry.text, files: entry.files }];
    case 'reply':
    case 'failed-request': {
      const text = entry.type === 'reply' ? textOf(entry.parts) : entry.text;
      return text.trim() === '' ? [] : [{ type: 'assistant', text }];
    }
    case 'results':
    case 'outcomes':
      return entry.results.flatMap(({ callId }) => {
        const call = unshown.get(callId);
        unshown.delete(callId);
        return call ? [{ type: 'call', call }] : [];
      });
    case 'notice':
      return [{ type: 'notice', code: entry.code, text: entry.text }];
    case 'failure':
      return [{ type: 'error', error: entry.problem }];
    default:
      return [];
  }
}

function totalsOf(entries: Entry[]): Timeline['totals'] {
  const sum = (values: (number | undefined)[]): number => values.reduce<number>((all, one) => all + (one ?? 0), 0);
  const requests = entries.flatMap((entry) => ('request' in entry ? entry.request : []));
  const replies = entries.filter((entry) => entry.type === 'reply');
  const tokens = (kind: keyof Usage): number => sum(replies.map(({ usage }) => usage?.[kind]));
  const costs = replies.map(({ cost }) => cost);
  return {
    requests: requests.length,
    modelMs: sum(requests.map(({ ms }) => ms)),
    usage: {
      input: tokens('input'),
      output: tokens('output'),
      cacheRead: tokens('cacheRead'),
      cacheWrite: tokens('cacheWrite'),
    },
    cost: costs.includes(undefined) ? undefined : sum(costs),
  };
}
