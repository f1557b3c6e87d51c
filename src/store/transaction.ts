import { CompiledQuery, type Insertable } from 'kysely';
import { type AuditEvent, link } from './audit-chain.ts';
import { GroupCounters } from './counters.ts';
import { type Database, DatabaseUnavailable, type Db, type Head } from './database.ts';
import { insertion } from './insertion.ts';
import type { Tables } from './tables.ts';

/** One caller's part of a group commit. The audit head is locked for as long as it lasts. */
export interface Transaction {
  /** Runs queries at once. Work that only appends and audits never touches this, and costs no round trip of its own. */
  readonly db: Db;
  readonly engine: Database['engine'];
  readonly now: number;
  /** The epoch as of this point in the commit. */
  readonly epoch: number;
  /** Inserts a row when the group ends, together with the others'. Until then no query sees it. */
  append<Table extends keyof Tables>(table: Table, row: Insertable<Tables[Table]>): void;
  /** Gives the entry's number. */
  audit(event: AuditEvent): number;
  /** The numbers of one scope as of this point in the commit. A group asks the database once for each scope. */
  counters(scope: string): Promise<ReadonlyMap<string, number>>;
  /** Written when the group ends, once however often it was set. */
  setCounter(scope: string, name: string, value: number): void;
  /** Tells every process to read definitions and stops again. */
  advanceEpoch(): void;
}

export type Work<T> = (tx: Transaction) => T | Promise<T>;

type Appended = [table: keyof Tables, row: object];

/** Well below either database's limit on bound parameters. */
const ROWS_PER_INSERT = 64;

/** The state of one database transaction, shared by all the work in a group. */
export class Group {
  readonly #db: Db;
  readonly #engine: Database['engine'];
  readonly #now: number;
  readonly #start: Head;
  #head: Head;
  #appended: Appended[] = [];
  readonly #sent: Promise<unknown>[] = [];
  readonly #counters = new GroupCounters(async (scope) => {
    const query = CompiledQuery.raw(`select name, value from counters where scope = ${this.#slot(1)}`, [scope]);
    return (await this.#db.executeQuery<Tables['counters']>(query)).rows;
  });

  constructor(db: Db, engine: Database['engine'], now: number, head: Head) {
    this.#db = db;
    this.#engine = engine;
    this.#now = now;
    this.#start = head;
    this.#head = head;
  }

  /** Work that throws leaves nothing behind, and the rest of the group goes on. */
  async run<T>(work: Work<T>): Promise<PromiseSettledResult<T>> {
    const [head, appended] = [this.#head, this.#appended.length];
    let savepoint: Promise<unknown> | undefined;
    const tx = this.#transaction(() => {
      // Queries on one connection run in order, so this precedes whatever the work goes on to run.
      savepoint ??= this.#send(this.#raw('savepoint work'));
    });
    try {
      const value = await work(tx);
      if (savepoint) this.#send(this.#raw('release savepoint work'));
      this.#counters.keep();
      return { status: 'fulfilled', value };
    } catch (reason) {
      // A database that has gone away may have rolled back the whole transaction, and the others' work with it.
      if (reason instanceof DatabaseUnavailable) throw reason;
      if (savepoint) await savepoint.then(() => this.#raw('rollback to savepoint work'));
      this.#head = head;
      this.#appended.length = appended;
      this.#counters.discard();
      return { status: 'rejected', reason };
    }
  }

  async end(): Promise<void> {
    const byTable = new Map<string, object[]>([['counters', this.#counters.changes()]]);
    for (const [table, row] of this.#appended) {
      if (!byTable.get(table)?.push(row)) byTable.set(table, [row]);
    }
    for (const [table, rows] of byTable) {
      for (let at = 0; at < rows.length; at += ROWS_PER_INSERT) {
        this.#send(this.#insert(table, rows.slice(at, at + ROWS_PER_INSERT)));
      }
    }
    if (this.#head !== this.#start) {
      const { seq, hash, epoch } = this.#head;
      const [a, b, c] = [1, 2, 3].map((position) => this.#slot(position));
      this.#send(this.#raw(`update head set seq = ${a}, hash = ${b}, epoch = ${c}`, [seq, hash, epoch]));
    }
    for (const result of await Promise.allSettled(this.#sent)) if (result.status === 'rejected') throw result.reason;
  }

  /** Whether there is anything for the audit, and so for the disk. */
  get isAudited(): boolean {
    return this.#head.seq > this.#start.seq;
  }

  /** For a statement that nothing waits for before `end`. On PostgreSQL it then costs no round trip of its own. */
  #send(statement: Promise<unknown>): Promise<unknown> {
    statement.catch(() => {});
    this.#sent.push(statement);
    return statement;
  }

  #transaction(onFirstQuery: () => void): Transaction {
    const group = this;
    return {
      engine: this.#engine,
      now: this.#now,
      get db() {
        onFirstQuery();
        return group.#db;
      },
      get epoch() {
        return group.#head.epoch;
      },
      append: (table, row) => void this.#appended.push([table, row]),
      audit: (event) => {
        const { entry, payload } = link(this.#head, event, this.#now);
        this.#appended.push(['audit', entry], ['audit_payloads', { seq: entry.seq, payload }]);
        this.#head = { ...this.#head, seq: entry.seq, hash: entry.hash };
        return entry.seq;
      },
      counters: (scope) => this.#counters.read(scope),
      setCounter: (scope, name, value) => this.#counters.set(scope, name, value),
      advanceEpoch: () => {
        this.#head = { ...this.#head, epoch: this.#head.epoch + 1 };
      },
    };
  }

  #insert(table: string, rows: object[]): Promise<unknown> {
    const replacing = table === 'counters' ? ' on conflict (scope, name) do update set value = excluded.value' : '';
    return this.#db.executeQuery(insertion(table, rows, this.#engine, replacing));
  }

  #slot(position: number): string {
    return this.#engine === 'postgres' ? `$${position}` : '?';
  }

  #raw(text: string, parameters: unknown[] = []): Promise<unknown> {
    return this.#db.executeQuery(CompiledQuery.raw(text, parameters));
  }
}
