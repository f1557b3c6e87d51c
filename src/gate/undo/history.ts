import type { Value } from '../../core/json.ts';
import { changesRecords, type Operation, type RecordsStep, type RowChange } from '../../core/plan.ts';
import { isId } from '../../salesforce/ids.ts';
import type { Db } from '../../store/database.ts';
import type { PlannedCall } from '../calls/stored-call.ts';
import { loadStep, type StoredStep, stepsOf } from '../plans/steps.ts';
import type { Remaining } from './earlier-undos.ts';

const BATCH_ROWS = 10_000;

export interface Write {
  before: Value;
  after: Value;
}

/** All that the selected calls did to one record. */
export interface Trail {
  object: string;
  id: string;
  name: string | undefined;
  line: number | undefined;
  /** It was not there before: they created it, or took it out of the recycle bin. */
  created: boolean;
  /** They left it in the recycle bin. */
  deleted: boolean;
  /** By field, oldest first. */
  writes: Map<string, Write[]>;
}

/** Trails of one object. */
export interface Batch {
  object: string;
  trails: Trail[];
}

/** One row that reached the org, or may have. */
interface Change {
  operation: Operation;
  object: string;
  row: RowChange;
  /** Absent when nobody knows what became of the row. */
  id: string | undefined;
}

/**
 * What some calls did, record by record. A job's rows stay in the database and are read a step at a time, unless another
 * of the calls touched the same record.
 */
export class History {
  readonly operations = new Set<Operation>();
  readonly fields = new Set<string>();
  /** Names behind lookup values, as the calls' cards gave them. */
  readonly names = new Map<string, string>();
  /** Records that the calls made others point to. */
  readonly pointedTo = new Set<string>();
  /** Calls that ran something other than a change of records. */
  readonly irreversible = new Set<PlannedCall>();
  rows = 0;
  readonly #db: Db;
  readonly #remaining: Remaining;
  /** In the order in which each record was last touched. */
  readonly #trails = new Map<string, Trail>();
  readonly #jobSteps: { call: PlannedCall; position: number; operation: Operation }[] = [];
  readonly #doubtful: { call: PlannedCall; position: number }[] = [];
  #byParent: Map<Value, Trail[]> | undefined;

  private constructor(db: Db, remaining: Remaining) {
    this.#db = db;
    this.#remaining = remaining;
  }

  static async read(db: Db, remaining: Remaining): Promise<History> {
    const history = new History(db, remaining);
    const shared = await history.#sharedRecords();
    for (const call of remaining.calls) {
      for await (const stored of stepsOf(db, call)) history.#add(call, stored, shared);
    }
    return history;
  }

  /** Whether several changes may bear on each other. */
  get isLayered(): boolean {
    return this.#remaining.calls.length > 1 || this.#remaining.calls[0].plan.header.undo !== undefined;
  }

  trailOf(id: string): Trail | undefined {
    return this.#trails.get(id);
  }

  /** The created records that the calls left pointing to this one. */
  createdUnder(id: string): Trail[] {
    this.#byParent ??= createdByParent(this.#trails.values());
    return this.#byParent.get(id) ?? [];
  }

  /** The records to which the calls, taken together, did this. The latest come first. */
  async *batches(operation: 'create' | 'update' | 'delete'): AsyncGenerator<Batch> {
    const wanted = (trail: Trail): boolean =>
      ({ create: trail.created, update: !trail.created && trail.writes.size > 0, delete: trail.deleted })[operation];
    const held = [...this.#trails.values()].filter(wanted).reverse();
    // Deletes keep their order, so that parents come back before their children.
    yield* inBatches(operation === 'delete' ? held : held.toSorted((a, b) => a.object.localeCompare(b.object)));
    let waiting: Trail[] = [];
    for (const { call, position, operation: done } of this.#jobSteps.toReversed()) {
      if ((done === 'undelete' ? 'create' : done) !== operation) continue;
      const changes = this.#changesIn(call, await loadStep(this.#db, call, position));
      const own = changes.flatMap((change) =>
        change.id && !this.#trails.has(change.id) ? extended(undefined, change, change.id) : [],
      );
      waiting = waiting.concat(operation === 'delete' ? own.reverse() : own);
      if (waiting.length >= BATCH_ROWS / 2) yield* inBatches(waiting.splice(0));
    }
    yield* inBatches(waiting);
  }

  /** The rows of which nobody knows whether, or as which record, they were saved. */
  async *doubts(): AsyncGenerator<{ call: PlannedCall; step: RecordsStep; rows: RowChange[] }> {
    for (const { call, position } of this.#doubtful) {
      const stored = await loadStep(this.#db, call, position);
      const rows = this.#changesIn(call, stored).flatMap(({ id, row }) => (id ? [] : row));
      yield { call, step: stored.step as RecordsStep, rows };
    }
  }

  async #sharedRecords(): Promise<Set<string>> {
    const { calls } = this.#remaining;
    const [seen, shared] = [new Set<string>(), new Set<string>()];
    if (calls.length === 1 || !calls.some(({ plan }) => plan.header.lane)) return shared;
    for (const call of calls) {
      for await (const stored of stepsOf(this.#db, call)) {
        for (const { id } of this.#changesIn(call, stored)) if (id) (seen.has(id) ? shared : seen).add(id);
      }
    }
    return shared;
  }

  #add(call: PlannedCall, stored: StoredStep, shared: Set<string>): void {
    const { step, position, state } = stored;
    if (!changesRecords(step)) {
      if (step.transport !== 'none' && state !== 'not-sent') this.irreversible.add(call);
      return;
    }
    const changes = this.#changesIn(call, stored);
    if (changes.length === 0) return;
    const { lane, names } = call.plan.header;
    this.rows += changes.length;
    this.operations.add(step.operation);
    for (const [id, name] of Object.entries(step.names ?? names ?? {})) this.names.set(id, name);
    if (lane) this.#jobSteps.push({ call, position, operation: step.operation });
    if (changes.some(({ id }) => !id)) this.#doubtful.push({ call, position });
    for (const change of changes) {
      const { id, row } = change;
      for (const [field, value] of Object.entries(row.after)) {
        this.fields.add(field);
        if (this.isLayered && typeof value === 'string' && isId(value)) this.pointedTo.add(value);
      }
      if (!id || (lane && !shared.has(id))) continue;
      const trail = extended(this.#trails.get(id), change, id);
      this.#trails.delete(id);
      this.#trails.set(id, trail);
    }
  }

  /** Rows that failed, were skipped or never left have changed nothing. Nor do those count that are already reversed. */
  #changesIn(call: PlannedCall, { step, state, outcome }: StoredStep): Change[] {
    if (!changesRecords(step) || (state !== 'done' && state !== 'unknown')) return [];
    const { operation, object } = step;
    return step.rows.flatMap((row, at) => {
      const result = outcome?.state === 'done' ? outcome.rows[at] : undefined;
      if (state === 'done' && result?.outcome !== 'succeeded') return [];
      // Once a person has ruled that an unanswered row was applied, the record itself shows whether that is so.
      const id = result?.id ?? (state === 'unknown' && call.status === 'unknown' ? undefined : row.id);
      const left = id ? this.#stillApplied(call.id, step, row, id) : row;
      return left ? { operation, object, row: left, id } : [];
    });
  }

  #stillApplied(callId: string, { operation }: RecordsStep, row: RowChange, id: string): RowChange | undefined {
    const { undos, reversed } = this.#remaining;
    if (undos.length === 0) return row;
    if (operation === 'delete') return reversed(callId, 'undelete', id) ? undefined : row;
    if (reversed(callId, 'delete', id)) return undefined;
    if (operation !== 'update') return row;
    const after = Object.entries(row.after).filter(([field]) => !reversed(callId, 'update', id, field));
    return after.length > 0 ? { ...row, after: Object.fromEntries(after) } : undefined;
  }
}

function extended(earlier: Trail | undefined, { operation, object, row }: Change, id: string): Trail {
  const created = operation === 'create' || operation === 'undelete';
  const trail = earlier ?? { object, id, name: row.name, line: row.line, created, deleted: false, writes: new Map() };
  trail.deleted = operation === 'delete';
  for (const [field, after] of Object.entries(row.after)) {
    trail.writes.set(field, [...(trail.writes.get(field) ?? []), { before: row.before[field] ?? null, after }]);
  }
  return trail;
}

function createdByParent(trails: Iterable<Trail>): Map<Value, Trail[]> {
  const byParent = new Map<Value, Trail[]>();
  for (const trail of trails) {
    for (const writes of trail.created ? trail.writes.values() : []) {
      const parent = writes.at(-1)?.after ?? null;
      if (!byParent.get(parent)?.push(trail)) byParent.set(parent, [trail]);
    }
  }
  return byParent;
}

/** Keeps the order, and starts a new batch wherever the object changes. */
export function* inBatches(trails: Trail[]): Generator<Batch> {
  let batch: Batch | undefined;
  for (const trail of trails) {
    if (batch && (batch.object !== trail.object || batch.trails.length === BATCH_ROWS)) {
      yield batch;
      batch = undefined;
    }
    batch ??= { object: trail.object, trails: [] };
    batch.trails.push(trail);
  }
  if (batch) yield batch;
}
