import type { Field, Value, Values } from '../schema/model.ts';

/** A stored record. It never changes: a save replaces it. A field that is absent is null. */
export type Row = Readonly<Values & { Id: string }>;

/** A record in the recycle bin, with what it takes to put things back. */
export interface Binned {
  row: Row;
  /** The ids of the children that were deleted with it. */
  cascaded: string[];
  /** The lookups to it that were cleared. */
  unlinked: { id: string; field: Field }[];
}

/** Most keys have one record, and a bare id costs far less memory than a set. */
type Index = Map<Value, string | Set<string>>;

/** The records of one object. A field is indexed from the first time that something is looked up by it. */
export class Table {
  readonly rows: Map<string, Row>;
  readonly bin = new Map<string, Binned>();
  /** How many records were ever created, for auto-numbers. */
  created: number;
  readonly #indexes = new Map<Field, Index>();

  constructor(rows?: ReadonlyMap<string, Row>) {
    this.rows = new Map(rows);
    this.created = this.rows.size;
  }

  /** Stores `row` under `id`, or removes the record when there is none. */
  set(id: string, row: Row | undefined): void {
    const before = this.rows.get(id);
    for (const [field, index] of this.#indexes) {
      if (before?.[field.name] === row?.[field.name]) continue;
      removeKey(index, keyOf(field, before?.[field.name]), id);
      addKey(index, keyOf(field, row?.[field.name]), id);
    }
    if (row) this.rows.set(id, row);
    else this.rows.delete(id);
  }

  /** The records whose stored `field` equals `value`, ignoring case unless the field is case-sensitive. */
  find(field: Field, value: Value): Row[] {
    const found = this.#lookUp(field, value);
    if (found === undefined) return [];
    return (typeof found === 'string' ? [found] : [...found]).flatMap((id) => this.rows.get(id) ?? []);
  }

  /** How many records `find` would give. */
  count(field: Field, value: Value): number {
    const found = this.#lookUp(field, value);
    return found instanceof Set ? found.size : Number(found !== undefined);
  }

  #lookUp(field: Field, value: Value): string | Set<string> | undefined {
    return field.name === 'Id' ? String(value) : this.#index(field).get(keyOf(field, value));
  }

  #index(field: Field): Index {
    let index = this.#indexes.get(field);
    if (!index) {
      index = new Map();
      for (const row of this.rows.values()) addKey(index, keyOf(field, row[field.name]), row.Id);
      this.#indexes.set(field, index);
    }
    return index;
  }
}

/** The form in which two values of a field are compared for equality. */
export function keyOf(field: Field, value: Value | undefined): Value {
  if (typeof value !== 'string') return value ?? null;
  return field.caseSensitive || field.type === 'reference' || field.type === 'id' ? value : value.toLowerCase();
}

function addKey(index: Index, key: Value, id: string): void {
  if (key === null) return;
  const ids = index.get(key);
  if (ids === undefined) index.set(key, id);
  else if (typeof ids === 'string') index.set(key, new Set([ids, id]));
  else ids.add(id);
}

function removeKey(index: Index, key: Value, id: string): void {
  const ids = index.get(key);
  if (ids instanceof Set && ids.size > 1) ids.delete(id);
  else index.delete(key);
}
