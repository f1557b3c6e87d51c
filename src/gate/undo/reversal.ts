import type { Values } from '../../core/json.ts';
import type { RowChange, Step } from '../../core/plan.ts';
import { findField } from '../../salesforce/fields.ts';
import type { ObjectDescribe, OrgReader, OrgRecord } from '../../salesforce/org.ts';
import { nameOf } from '../../tools/changes/names.ts';
import { type Child, childrenOf } from './children.ts';
import { type Batch, type History, inBatches, type Trail } from './history.ts';
import { readBatch, stateOf } from './present.ts';
import { Verdicts } from './steps.ts';

const OUT_OF_SIGHT = 'it no longer exists, or you cannot see it.';

/** A created record that may be deleted once nothing points to it. */
interface Doomed {
  trail: Trail;
  row: RowChange;
  children: Pick<Child, 'id' | 'kind'>[];
}

/** Works out the steps that put records back: undeletes, then updates, then deletes with children before parents. */
export class Reversal {
  readonly #org: OrgReader;
  readonly #history: History;
  /** Records that come out of the recycle bin, by themselves or with a parent. */
  readonly #returning = new Set<string>();
  readonly #deleted = new Set<string>();
  /** `CHILD PARENT`, for each lookup that an update points elsewhere again. */
  readonly #unlinked = new Set<string>();

  constructor(org: OrgReader, history: History) {
    this.#org = org;
    this.#history = history;
  }

  async *steps(): AsyncGenerator<Step> {
    for await (const verdicts of this.#verdicts()) yield* verdicts.steps(this.#history.names);
  }

  async *#verdicts(): AsyncGenerator<Verdicts> {
    const undeletes: Verdicts[] = [];
    for await (const batch of this.#history.batches('delete')) undeletes.push(await this.#undelete(batch));
    // An undelete fills in only those lookups that are empty, so updates that need no undelete go before it.
    yield* this.#updates((trail) => !this.#needsUndelete(trail));
    yield* undeletes;
    if (this.#returning.size > 0) yield* this.#updates((trail) => this.#needsUndelete(trail));
    yield* this.#deletes();
    yield* this.#doubts();
  }

  async #undelete(batch: Batch): Promise<Verdicts> {
    const verdicts = new Verdicts('undelete', batch.object);
    const { object, records } = await readBatch(this.#org, batch);
    const binned = batch.trails.map(({ id }) => id).filter((id) => records.get(id)?.IsDeleted === true);
    const parents = this.#history.isLayered && object?.undeletable ? await this.#bringAlong(batch.object, binned) : [];
    const needed = new Set(parents);
    for (const trail of batch.trails) {
      const record = records.get(trail.id);
      // One that the calls both created and deleted returns, for a moment, only if it took other things with it.
      if (trail.created && !needed.has(trail.id) && !this.#history.pointedTo.has(trail.id)) continue;
      if (!record) verdicts.leaveAlone(trail, 'it is no longer in the recycle bin, or you cannot see it.');
      else if (!record.IsDeleted) verdicts.unchanged(trail);
      else if (!object?.undeletable) verdicts.leaveAlone(trail, 'you cannot undelete records of this object.');
      else {
        verdicts.send(trail, { before: {}, after: {}, guard: { IsDeleted: true } });
        this.#returning.add(trail.id);
      }
    }
    return verdicts;
  }

  /** Notes the dependents that return with these records, and gives the records that have any. */
  async #bringAlong(object: string, ids: string[]): Promise<string[]> {
    const parents: string[] = [];
    const next = new Map<string, string[]>();
    for (const [parent, children] of await childrenOf(this.#org, object, ids, true)) {
      for (const { id, deleted, cascades, object: child } of children) {
        if (!deleted || !cascades) continue;
        parents.push(parent);
        if (this.#returning.has(id) || this.#history.trailOf(id)?.deleted) continue;
        this.#returning.add(id);
        if (!next.get(child)?.push(id)) next.set(child, [id]);
      }
    }
    for (const [child, below] of next) await this.#bringAlong(child, below);
    return parents;
  }

  #needsUndelete({ id, writes }: Trail): boolean {
    if (this.#returning.size === 0) return false;
    const values = [...writes.values()].flat().flatMap(({ before, after }) => [before, after]);
    return [id, ...values].some((value) => typeof value === 'string' && this.#returning.has(value));
  }

  #isGone(record: OrgRecord): boolean {
    return record.IsDeleted === true && !this.#returning.has(String(record.Id));
  }

  async *#updates(wanted: (trail: Trail) => boolean): AsyncGenerator<Verdicts> {
    for await (const whole of this.#history.batches('update')) {
      const batch = { ...whole, trails: whole.trails.filter(wanted) };
      const verdicts = new Verdicts('update', batch.object);
      const { object, records } = await readBatch(this.#org, batch);
      for (const trail of batch.trails) {
        const record = records.get(trail.id);
        if (object && record && !this.#isGone(record)) this.#restore(verdicts, trail, object, record);
        else if (!trail.deleted) verdicts.leaveAlone(trail, OUT_OF_SIGHT);
      }
      yield verdicts;
    }
  }

  #restore(verdicts: Verdicts, trail: Trail, object: ObjectDescribe, record: OrgRecord): void {
    const [before, after]: [Values, Values] = [{}, {}];
    const reasons: string[] = [];
    for (const [name, writes] of trail.writes) {
      const field = findField(object, name);
      const state = field && stateOf(field, record, writes, this.#returning);
      if (state && state.value === state.original && !state.interrupted) continue;
      if (!state || !field.updateable) reasons.push(`you cannot edit ${name}`);
      else if (!state.untouched) reasons.push(`${name} has changed since`);
      else {
        if (state.interrupted) reasons.push(`someone changed ${name} between two calls, and their value is kept`);
        if (state.value === state.original) continue;
        [before[name], after[name]] = [state.value, state.original];
        if (field.referenceTo.length > 0) this.#unlinked.add(`${trail.id} ${state.value}`);
      }
    }
    const restores = Object.keys(after).length > 0;
    if (restores) verdicts.send(trail, { name: nameOf(object, record), before, after });
    if (reasons.length > 0) verdicts.leaveAlone(trail, `${reasons.join('; ')}.`);
    else if (!restores) verdicts.unchanged(trail);
  }

  /** A parent waits for a later step than its children, so that the check before sending finds it childless. */
  async *#deletes(): AsyncGenerator<Verdicts> {
    let waiting: Doomed[] = [];
    for await (const batch of this.#history.batches('create')) {
      const verdicts = new Verdicts('delete', batch.object);
      waiting = waiting.concat(this.#deleteChildless(verdicts, await this.#doomed(verdicts, batch)));
      yield verdicts;
    }
    for (let before = Number.POSITIVE_INFINITY; waiting.length < before; ) {
      before = waiting.length;
      const round = groupsOf(waiting);
      waiting = [];
      for (const [verdicts, doomed] of round) {
        waiting = waiting.concat(this.#deleteChildless(verdicts, doomed));
        yield verdicts;
      }
    }
    for (const [verdicts, doomed] of groupsOf(waiting)) {
      for (const each of doomed) verdicts.leaveAlone(each.trail, `it has gained ${kindsOf(this.#keptChildren(each))}.`);
      yield verdicts;
    }
  }

  /** Returns those that have to wait. */
  #deleteChildless(verdicts: Verdicts, doomed: Doomed[]): Doomed[] {
    const free = new Set(doomed.filter((each) => this.#keptChildren(each).length === 0));
    for (const { trail, row } of free) {
      verdicts.send(trail, row);
      this.#deleted.add(trail.id);
    }
    return doomed.filter((each) => !free.has(each));
  }

  #keptChildren({ trail, children }: Doomed): Doomed['children'] {
    return children.filter(({ id }) => !this.#deleted.has(id) && !this.#unlinked.has(`${id} ${trail.id}`));
  }

  async #doomed(verdicts: Verdicts, batch: Batch): Promise<Doomed[]> {
    const { object, records } = await readBatch(this.#org, batch);
    const doomed = batch.trails.flatMap((trail) => {
      const record = records.get(trail.id);
      if (record ? this.#isGone(record) : trail.deleted) verdicts.unchanged(trail);
      else if (!record || !object) verdicts.leaveAlone(trail, OUT_OF_SIGHT);
      else if (!object.deletable) verdicts.leaveAlone(trail, 'you cannot delete records of this object.');
      else return this.#unedited(verdicts, trail, object, record);
      return [];
    });
    const ids = doomed.map(({ trail }) => trail.id);
    const children = await childrenOf(this.#org, batch.object, ids, this.#returning.size > 0);
    return doomed.map((each) => {
      const { id } = each.trail;
      const present = (children.get(id) ?? []).filter((child) => !child.deleted || this.#returning.has(child.id));
      const relinked = this.#returning.has(id) ? this.#history.createdUnder(id) : [];
      const coming = relinked.filter((child) => !child.deleted || this.#returning.has(child.id));
      return { ...each, children: [...present, ...coming.map((child) => ({ id: child.id, kind: child.object }))] };
    });
  }

  #unedited(verdicts: Verdicts, trail: Trail, object: ObjectDescribe, record: OrgRecord): Omit<Doomed, 'children'>[] {
    const [before, guard]: [Values, Values] = [{}, {}];
    const reasons: string[] = [];
    for (const [name, writes] of trail.writes) {
      const field = findField(object, name);
      const state = field && stateOf(field, record, writes, this.#returning);
      if (!state) reasons.push(`you cannot see whether ${name} has changed`);
      else if (!state.untouched) reasons.push(`${name} has changed since`);
      else (state.value === null ? guard : before)[name] = state.value;
    }
    if (reasons.length === 0) return [{ trail, row: { name: nameOf(object, record), before, after: {}, guard } }];
    verdicts.leaveAlone(trail, `${reasons.join('; ')}.`);
    return [];
  }

  async *#doubts(): AsyncGenerator<Verdicts> {
    for await (const { call, step, rows } of this.#history.doubts()) {
      const verdicts = new Verdicts(step.operation, step.object);
      const next = step.operation === 'create' ? 'Look for it in Salesforce.' : 'Settle that call, then undo again.';
      for (const row of rows) verdicts.leaveAlone(row, `call ${call.id} got no answer about it. ${next}`);
      yield verdicts;
    }
  }
}

function groupsOf(doomed: Doomed[]): [Verdicts, Doomed[]][] {
  const sorted = doomed.toSorted((a, b) => a.trail.object.localeCompare(b.trail.object));
  const batches = [...inBatches(sorted.map(({ trail }) => trail))];
  return batches.map(({ object, trails }) => [new Verdicts('delete', object), sorted.splice(0, trails.length)]);
}

function kindsOf(children: Doomed['children']): string {
  return `related records (${[...new Set(children.map(({ kind }) => kind))].join(', ')})`;
}
