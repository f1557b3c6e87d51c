import { SECOND } from '../core/clock.ts';
import { ReinsError } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import type { Db } from '../store/database.ts';
import type { Store } from '../store/store.ts';
import type { ConversationEntryRow, ConversationRow } from '../store/tables.ts';
import type { Entry, EntryBody, Place, ToolResult, Window } from './entries.ts';

export const LEASE_MS = 30 * SECOND;

/** What a turn needs from the part of the log that it does not load. */
interface State {
  window: Window;
  /** The latest `Setup`. */
  setup?: { position: number; digest: string };
  /** Calls with no final outcome yet, as the model last heard of them. */
  open: Omit<ToolResult, 'text'>[];
}

type Header = Pick<ConversationRow, 'user_id' | 'agent' | 'record_id' | 'title'>;

/** A conversation, held under a lease for one turn. Entries are added in memory, and stored together by `save`. */
export class Log {
  readonly id: string;
  readonly state: State;
  /** From the start of the context window on, without the setups of earlier turns. */
  readonly entries: Entry[];
  readonly #store: Store;
  readonly #owner: string;
  #length: number;
  #unsaved: Entry[] = [];
  /** Set until a new conversation is first saved. */
  #header: Header | undefined;

  private constructor(store: Store, owner: string, id: string, length: number, state: State, entries: Entry[]) {
    this.#store = store;
    this.#owner = owner;
    this.id = id;
    this.#length = length;
    this.state = state;
    this.entries = entries;
  }

  static create(store: Store, id: string, header: Header): Log {
    const log = new Log(store, newId(), id, 0, { window: { from: 0, dropped: 0 }, open: [] }, []);
    log.#header = header;
    return log;
  }

  /** Takes the lease, if it is free or has run out. */
  static async take(store: Store, id: string): Promise<Log> {
    const owner = newId();
    const row = await store.commit((tx) =>
      tx.db
        .updateTable('conversations')
        .set({ status: 'running', lease_owner: owner, lease_until: tx.now + LEASE_MS })
        .where('id', '=', id)
        .where((where) => where.or([where('lease_until', 'is', null), where('lease_until', '<=', tx.now)]))
        .returning(['length', 'state'])
        .executeTakeFirst(),
    );
    if (!row) {
      throw new ReinsError(
        'input',
        'conversation_busy',
        'The agent is still answering in this conversation.',
        `Wait for it. If its process has died, try again in ${LEASE_MS / SECOND} seconds.`,
      );
    }
    const state: State = JSON.parse(row.state);
    const entries = await readEntries(store.db, id, { from: state.window.from, setups: false });
    return new Log(store, owner, id, row.length, state, entries);
  }

  add<Body extends EntryBody>(body: Body): Body & Place {
    const entry = { ...body, position: this.#length++, at: this.#store.clock() };
    this.entries.push(entry);
    this.#unsaved.push(entry);
    return entry;
  }

  /** Stores what was added. Any status but `running` gives the lease up. Throws if another process has taken it. */
  async save(status: ConversationRow['status'] = 'running'): Promise<void> {
    const rows = this.#unsaved.map((entry) => toRow(this.id, entry));
    const [id, header, running] = [this.id, this.#header, status === 'running'];
    const progress = { status, length: this.#length, state: JSON.stringify(this.state) };
    await this.#store.commit(async (tx) => {
      const lease = { lease_owner: running ? this.#owner : null, lease_until: running ? tx.now + LEASE_MS : null };
      const changes = { ...progress, ...lease, updated_at: tx.now };
      if (header) tx.append('conversations', { id, ...header, ...changes, created_at: tx.now });
      else await this.#update(tx.db, changes);
      for (const row of rows) tx.append('conversation_entries', row);
    });
    this.#header = undefined;
    this.#unsaved.splice(0, rows.length);
  }

  renew(): Promise<void> {
    return this.#store.commit((tx) => this.#update(tx.db, { lease_until: tx.now + LEASE_MS }));
  }

  async #update(db: Db, changes: Partial<ConversationRow>): Promise<void> {
    const mine = db.updateTable('conversations').where('id', '=', this.id).where('lease_owner', '=', this.#owner);
    if ((await mine.set(changes).executeTakeFirst()).numUpdatedRows > 0) return;
    throw new ReinsError(
      'reins',
      'conversation_taken_over',
      'Another process has taken over this conversation.',
      'Open the conversation again to see where it stands.',
    );
  }
}

export async function readEntries(
  db: Db,
  conversationId: string,
  { from = 0, to, setups = true }: { from?: number; to?: number; setups?: boolean } = {},
): Promise<Entry[]> {
  let query = db
    .selectFrom('conversation_entries')
    .select('body')
    .where('conversation_id', '=', conversationId)
    .where('position', '>=', from);
  if (to !== undefined) query = query.where('position', '<=', to);
  if (!setups) query = query.where('type', '!=', 'setup');
  return (await query.orderBy('position').execute()).map(({ body }) => JSON.parse(body));
}

function toRow(conversationId: string, entry: Entry): ConversationEntryRow {
  const reply = entry.type === 'reply' ? entry : undefined;
  return {
    conversation_id: conversationId,
    position: entry.position,
    type: entry.type,
    at: entry.at,
    input_tokens: reply?.usage?.input ?? null,
    output_tokens: reply?.usage?.output ?? null,
    cost: reply?.cost ?? null,
    body: JSON.stringify(entry),
  };
}
