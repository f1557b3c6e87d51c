import { ReinsError } from '../../core/errors.ts';
import type { Values } from '../../core/json.ts';
import { type Phrase, phrase } from '../../core/phrase.ts';
import type { Plan, RecordsStep, RowChange } from '../../core/plan.ts';
import { fieldOf, findField } from '../../salesforce/fields.ts';
import type { ObjectDescribe, OrgReader } from '../../salesforce/org.ts';
import { findCascades } from './cascades.ts';
import { nameOf, namingFields, valuesOf } from './names.ts';
import { type Present, readPresent } from './present.ts';
import { assertDistinct } from './rows.ts';

/** The most that Salesforce takes in one Collections request. */
const ROWS_PER_STEP = 200;

/** Shown for a delete, where the object has them, so that the approver can tell namesakes apart. */
const IDENTIFYING = ['AccountId', 'Company', 'Email', 'Status', 'StageName', 'Amount', 'OwnerId'];

/** One operation on records of one object. Its ids and values are already checked. */
export interface ChangeSet {
  operation: 'create' | 'update' | 'delete';
  object: ObjectDescribe;
  rows: Pick<RowChange, 'id' | 'line' | 'after' | 'absentKey'>[];
  /** Stored records must satisfy it, and the call goes stale when one of its fields changes. */
  only?: { fields: string[]; allows(values: Values, id: string): boolean };
  matchKey?: string;
}

/** Adds what the org holds now to the wanted changes, so that the card can show old and new values by name. */
export async function planChanges(org: OrgReader, given: ChangeSet[]): Promise<Plan> {
  const sets = given.filter(({ rows }) => rows.length > 0);
  assertDistinct(sets.flatMap(idsOf));
  const wanted = sets.map((set) => ({ ...set, shown: shownFields(set), guarded: set.only?.fields ?? [] }));
  const present = await readPresent(org, wanted);
  const planned = wanted.map((set) => ({ ...set, rows: set.rows.map((row) => rowChange(set, row, present)) }));

  const deletes = planned.filter(({ operation }) => operation === 'delete');
  const doomed = new Map(deletes.map((set) => [set.object.name, idsOf(set)]));
  const cascades = doomed.size > 0 ? await findCascades(org, doomed) : undefined;
  // A child that went with its parent could not be deleted again, so children go first.
  const depth = (set: ChangeSet): number => Math.max(0, ...idsOf(set).map((id) => cascades?.depthOf.get(id) ?? 0));
  planned.sort((a, b) => depth(b) - depth(a));

  return {
    header: {
      title: titleOf(planned),
      effects: [cascades ? 'delete' : 'write'],
      onChange: 'stale',
      notes: cascades?.notes ?? [],
      labels: Object.fromEntries(wanted.flatMap(({ object, shown }) => labelsOf(object, shown))),
      names: present.names,
    },
    steps: planned.flatMap(stepsOf),
  };
}

type Planned = Omit<ChangeSet, 'rows'> & { rows: RowChange[] };

function idsOf({ rows }: Pick<ChangeSet, 'rows'>): string[] {
  return rows.flatMap(({ id }) => id ?? []);
}

function shownFields({ operation, object, rows }: ChangeSet): string[] {
  if (operation !== 'delete') return [...new Set(rows.flatMap(({ after }) => Object.keys(after)))];
  return [...namingFields(object), ...IDENTIFYING.flatMap((name) => findField(object, name)?.name ?? [])];
}

function rowChange(set: ChangeSet & { shown: string[] }, row: ChangeSet['rows'][number], present: Present): RowChange {
  const { object, operation, only } = set;
  const record = row.id === undefined ? undefined : present.records.get(row.id);
  if (!record) return { ...row, name: nameOf(object, row.after), before: {} };
  const id = String(record.Id);
  const guard = only && valuesOf(record, only.fields);
  if (guard && !only.allows(guard, id)) {
    const message = `${object.name} ${id} is not among the records that this tool may ${operation}.`;
    throw new ReinsError('policy', 'record_not_allowed', message, 'Tell the user; trying again will not help.');
  }
  const fields = operation === 'delete' ? set.shown.filter((field) => record[field] !== null) : Object.keys(row.after);
  return { ...row, name: nameOf(object, record), before: valuesOf(record, fields), guard };
}

function labelsOf(object: ObjectDescribe, fields: string[]): [string, string][] {
  const labelled = fields.map((name): [string, string] => {
    const { label, type } = fieldOf(object, name);
    // The card puts a name beside a lookup's id, so "Account ID" reads better as "Account".
    return [`${object.name}.${name}`, type === 'reference' ? label.replace(/ ID$/, '') : label];
  });
  return [[object.name, object.label], ...labelled];
}

function stepsOf({ operation, object, rows, matchKey }: Planned): RecordsStep[] {
  return Array.from({ length: Math.ceil(rows.length / ROWS_PER_STEP) }, (_, index) => ({
    transport: 'records',
    operation,
    object: object.name,
    rows: rows.slice(index * ROWS_PER_STEP, (index + 1) * ROWS_PER_STEP),
    matchKey,
  }));
}

function titleOf(sets: Planned[]): Phrase {
  const { operation, object, rows } = sets[0] as Planned;
  const count = sets.reduce((sum, set) => sum + set.rows.length, 0);
  const many = { count, objects: object.labelPlural };
  if (sets.length > 1) {
    return operation === 'delete'
      ? phrase('Delete {{count}} records', { count })
      : phrase('Create or update {{count}} {{objects}}', many);
  }
  const one = { record: [object.label, rows[0]?.name ?? rows[0]?.id].filter(Boolean).join(' ') };
  switch (operation) {
    case 'create':
      return count === 1 ? phrase('Create {{record}}', one) : phrase('Create {{count}} {{objects}}', many);
    case 'update':
      return count === 1 ? phrase('Update {{record}}', one) : phrase('Update {{count}} {{objects}}', many);
    case 'delete':
      return count === 1 ? phrase('Delete {{record}}', one) : phrase('Delete {{count}} {{objects}}', many);
  }
}
