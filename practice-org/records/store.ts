import { makeId, SEED_SERIALS } from '../schema/ids.ts';
import type { SObject, Values } from '../schema/model.ts';
import type { OrgModel } from '../schema/org-model.ts';
import { type Binned, type Row, Table } from './table.ts';

/** One write, as the ledger shows it. `values` holds the fields that the caller set, or for a `send` the message. */
export interface Change {
  operation: 'create' | 'update' | 'delete' | 'undelete' | 'send';
  object: string;
  id: string;
  values: Values;
}

export interface Located {
  object: SObject;
  row: Row;
}

/** Rows by object and id. A store copies an object's rows when it first touches that object. */
export type Snapshot = ReadonlyMap<SObject, ReadonlyMap<string, Row>>;

/**
 * All the records of a running org. Requests run one at a time, so there is one open transaction: writes take effect at
 * once and can be taken back until `commit`. It checks nothing; save.ts and delete.ts do.
 */
export class Store {
  readonly model: OrgModel;
  readonly #seeds: Snapshot;
  readonly #tables = new Map<SObject, Table>();
  readonly #byPrefix: Map<string, SObject>;
  readonly #deployed = new Map<string, SObject>();
  #serial = SEED_SERIALS;
  #undo: (() => void)[] = [];
  #changes: Change[] = [];

  constructor(model: OrgModel, seeds: Snapshot = new Map()) {
    this.model = model;
    this.#seeds = seeds;
    this.#byPrefix = new Map([...model.objects.values()].map((object) => [object.keyPrefix, object]));
  }

  table(object: SObject): Table {
    let table = this.#tables.get(object);
    if (!table) {
      table = new Table(this.#seeds.get(object));
      this.#tables.set(object, table);
    }
    return table;
  }

  object(name: string): SObject | undefined {
    const key = name.toLowerCase();
    return this.model.objects.get(key) ?? this.#deployed.get(key);
  }

  /** Adds or replaces a deployed object. It is this org's alone, while the model is shared. */
  define(object: SObject): void {
    const key = object.name.toLowerCase();
    const before = this.#deployed.get(key);
    this.#deployed.set(key, object);
    this.#undo.push(() => (before ? this.#deployed.set(key, before) : this.#deployed.delete(key)));
  }

  objectOf(id: string): SObject | undefined {
    return this.#byPrefix.get(id.slice(0, 3));
  }

  /** The live record with this 18-character id. */
  locate(id: unknown): Located | undefined {
    if (typeof id !== 'string') return undefined;
    const object = this.objectOf(id);
    const row = object && this.table(object).rows.get(id);
    return object && row && { object, row };
  }

  newId(keyPrefix: string): string {
    return makeId(keyPrefix, this.#serial++);
  }

  put(object: SObject, row: Row): void {
    this.#replace(object, row.Id, row);
  }

  remove(object: SObject, id: string): void {
    this.#replace(object, id, undefined);
  }

  /** Puts an entry in the recycle bin, or takes it out when there is none. */
  setBinned(object: SObject, id: string, entry: Binned | undefined): void {
    const { bin } = this.table(object);
    const before = bin.get(id);
    const apply = (value: Binned | undefined): unknown => (value ? bin.set(id, value) : bin.delete(id));
    apply(entry);
    this.#undo.push(() => apply(before));
  }

  /** Notes a write for the ledger. */
  log(change: Change): void {
    this.#changes.push(change);
    this.#undo.push(() => this.#changes.pop());
  }

  savepoint(): number {
    return this.#undo.length;
  }

  rollBack(savepoint: number): void {
    while (this.#undo.length > savepoint) this.#undo.pop()?.();
  }

  /** Runs `work`, and takes back its writes if it throws. */
  atomically<T>(work: () => T): T {
    const savepoint = this.savepoint();
    try {
      return work();
    } catch (error) {
      this.rollBack(savepoint);
      throw error;
    }
  }

  /** Makes the writes so far final, and returns them. */
  commit(): Change[] {
    const changes = this.#changes;
    this.#undo = [];
    this.#changes = [];
    return changes;
  }

  snapshot(): Snapshot {
    return new Map([...this.#tables].map(([object, table]) => [object, table.rows]));
  }

  #replace(object: SObject, id: string, row: Row | undefined): void {
    const table = this.table(object);
    const before = table.rows.get(id);
    table.set(id, row);
    this.#undo.push(() => table.set(id, before));
  }
}
