import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Value, Values } from '../../core/json.ts';
import type { RowChange } from '../../core/plan.ts';
import type { TableRow } from '../../files/body.ts';
import { quoted } from '../../files/table.ts';
import { matchText } from '../../salesforce/fields.ts';
import type { OrgReader, OrgRecord } from '../../salesforce/org.ts';
import { readRecords, valueAt } from '../../salesforce/records.ts';
import { isStoredAs } from '../changes/compare.ts';
import { namerFor, namingFields } from '../changes/names.ts';
import type { Parent } from './lookups.ts';
import type { Mapping } from './mapping.ts';
import { Rejection } from './problems.ts';
import type { FittedColumn, Survey } from './survey.ts';

const ROWS_PER_TURN = 1000;

/** What is to become of one row. */
export type Verdict =
  | { outcome: 'create' | 'update'; change: RowChange }
  | { outcome: 'unchanged'; line: number; id: string }
  | { outcome: 'rejected'; line: number; reason: string };

/** A row's values, in the order of the columns. */
interface Draft {
  line: number;
  values: (Value | undefined)[];
}

/** One batch of rows, set against what the org holds now. */
export class Batch {
  /** What the parents that its rows point to are called, by id. */
  readonly names = new Map<string, string>();
  readonly #mapping: Mapping;
  readonly #survey: Survey;
  readonly #keyAt: number;
  readonly #nameOf: ReturnType<typeof namerFor>;
  readonly #drafts: (Draft | Verdict)[] = [];
  readonly #records = new Map<string, OrgRecord[]>();
  #parents: (Map<string, Parent[]> | undefined)[] = [];

  constructor(mapping: Mapping, survey: Survey) {
    this.#mapping = mapping;
    this.#survey = survey;
    this.#nameOf = namerFor(mapping.object);
    this.#keyAt = survey.columns.findIndex(({ field }) => field === mapping.key?.field);
  }

  get size(): number {
    return this.#drafts.length;
  }

  add(row: TableRow): void {
    const values = row.fault ? new Rejection(row.fault) : this.#valuesIn(row);
    this.#drafts.push(values instanceof Rejection ? rejected(row.line, values) : { line: row.line, values });
  }

  /** Reads the records that the rows match, and their parents. */
  async load(org: OrgReader): Promise<void> {
    const columnAt = (at: number): Value[] =>
      this.#drafts.map((draft) => ('values' in draft ? (draft.values[at] ?? null) : null));
    const parents = this.#survey.columns.map(({ lookup }, at) => lookup?.find(org, [...new Set(columnAt(at))]));
    [this.#parents] = await Promise.all([Promise.all(parents), this.#loadRecords(org, columnAt(this.#keyAt))]);
  }

  /** May be called once. It lets go of what was read, which is most of a batch's memory. */
  async verdicts(): Promise<Verdict[]> {
    const verdicts: Verdict[] = [];
    for (const draft of this.#drafts.splice(0)) {
      const verdict = 'values' in draft ? this.#judge(draft) : draft;
      const count = verdicts.push(verdict instanceof Rejection ? rejected((draft as Draft).line, verdict) : verdict);
      if (count % ROWS_PER_TURN === 0) await nextTurn();
    }
    this.#records.clear();
    return verdicts;
  }

  #valuesIn(row: TableRow): Draft['values'] | Rejection {
    const { columns, twinOf } = this.#survey;
    const values: Draft['values'] = [];
    const faults: string[] = [];
    for (const column of columns) {
      const value = column.valueIn(row);
      if (value instanceof Rejection) faults.push(`${column.header}: ${value.reason}`);
      else values.push(value);
    }
    if (faults.length > 0) return new Rejection(faults.join(' '));
    const keyColumn = columns[this.#keyAt];
    if (!keyColumn) {
      const hasValue = columns.some(({ fixed }, at) => fixed === undefined && values[at] !== undefined);
      return hasValue ? values : new Rejection('Every mapped column is empty.');
    }
    const key = values[this.#keyAt] ?? null;
    if (key === null) return new Rejection(`${keyColumn.header}: the match key is blank.`);
    const twin = twinOf(matchText(keyColumn.field, key), row.line);
    return twin === undefined ? values : about(keyColumn, key, `is also on line ${twin}`);
  }

  async #loadRecords(org: OrgReader, keys: Value[]): Promise<void> {
    const { object, key, columns } = this.#mapping;
    if (!key) return;
    const fields = [
      ...columns.flatMap(({ field, lookup }) => (lookup?.namePath ? [field.name, lookup.namePath] : field.name)),
      ...readBesides(this.#mapping),
    ];
    for (const record of await readRecords(org, { object: object.name, fields, by: key.field.name, values: keys })) {
      const text = matchText(key.field, record[key.field.name] as Value);
      const known = this.#records.get(text);
      if (known) known.push(record);
      else this.#records.set(text, [record]);
    }
  }

  #judge(draft: Draft): Verdict | Rejection {
    const { object, writings } = this.#mapping;
    const column = this.#survey.columns[this.#keyAt];
    if (!column) return this.#create(draft);
    const key = draft.values[this.#keyAt] ?? null;
    const matches = this.#records.get(matchText(column.field, key)) ?? [];
    const [record] = matches;
    if (!record) {
      const mayCreate = writings.includes('create') && column.field.createable;
      return mayCreate ? this.#create(draft) : about(column, key, `matches no ${object.label} that this user can see`);
    }
    if (matches.length > 1) return about(column, key, `matches ${matches.length} records`);
    if (record.IsConverted === true) return about(column, key, 'matches a converted lead');
    return writings.includes('update') ? this.#update(draft, record) : about(column, key, `is taken by ${record.Id}`);
  }

  #create({ line, values }: Draft): Verdict | Rejection {
    const { object, required } = this.#mapping;
    const after: Values = {};
    for (const [at, column] of this.#survey.columns.entries()) {
      const value = this.#resolved(column, at, values[at]);
      if (value instanceof Rejection) return value;
      if (value === undefined || value === null) continue;
      if (!column.field.createable) return new Rejection(`${column.header}: a new record cannot be given this field.`);
      after[column.field.name] = value;
    }
    const missing = required.find(({ name }) => after[name] === undefined);
    if (missing) return new Rejection(`A new ${object.label} needs ${missing.name}.`);
    const absentKey = values[this.#keyAt];
    return { outcome: 'create', change: { line, name: this.#nameOf(after), before: {}, after, absentKey } };
  }

  #update({ line, values }: Draft, record: OrgRecord): Verdict | Rejection {
    const [before, after, guard]: [Values, Values, Values] = [{}, {}, {}];
    for (const [at, column] of this.#survey.columns.entries()) {
      const { field, header, lookup } = column;
      const stored = (record[field.name] ?? null) as Value;
      if (at === this.#keyAt) guard[field.name] = stored;
      if (at === this.#keyAt || column.createOnly) continue;
      const value = this.#resolved(column, at, values[at]);
      if (value instanceof Rejection) return value;
      if (value === undefined || isStoredAs(field, stored, value)) continue;
      if (!field.updateable) return new Rejection(`${header}: this field cannot change once a record exists.`);
      if (value === null && !field.nillable) return new Rejection(`${header}: ${field.name} cannot be cleared.`);
      before[field.name] = stored;
      after[field.name] = value;
      const oldName = lookup?.namePath && valueAt(record, lookup.namePath);
      if (oldName) this.names.set(String(stored), String(oldName));
    }
    const id = String(record.Id);
    if (Object.keys(after).length === 0) return { outcome: 'unchanged', line, id };
    if (record.IsConverted === false) guard.IsConverted = false;
    return {
      outcome: 'update',
      change: { line, id, name: this.#nameOf(record), before, after, guard },
    };
  }

  /** The value itself or, for a lookup, the id of the one parent that it names. */
  #resolved(column: FittedColumn, at: number, value: Value | undefined): Value | undefined | Rejection {
    const { lookup } = column;
    if (!lookup || value === undefined || value === null) return value;
    const [parent, other] = this.#parents[at]?.get(matchText(lookup.by, value)) ?? [];
    if (!parent || other) return about(column, value, `finds ${parent ? 'more than one' : 'no'} ${lookup.what}`);
    this.names.set(parent.id, parent.name);
    return parent.id;
  }
}

/** The fields that are read from a matched record, apart from the mapped ones. */
export function readBesides({ object }: Mapping): string[] {
  return [...namingFields(object), ...(object.name === 'Lead' ? ['IsConverted'] : [])];
}

function about({ header }: FittedColumn, value: Value, finding: string): Rejection {
  return new Rejection(`${header}: ${quoted([String(value)])} ${finding}.`);
}

function rejected(line: number, { reason }: Rejection): Verdict {
  return { outcome: 'rejected', line, reason };
}
