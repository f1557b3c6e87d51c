import { ReinsError } from '../../core/errors.ts';
import type { Values } from '../../core/json.ts';
import type { RecordsStep, RowChange } from '../../core/plan.ts';
import { sourcesOf } from '../../definitions/visibility.ts';
import { fieldOf, findField, matchText } from '../../salesforce/fields.ts';
import type { FieldDescribe, OrgReader, OrgRecord } from '../../salesforce/org.ts';
import { readRecords } from '../../salesforce/records.ts';
import { nameOf, namingFields, valuesOf } from '../../tools/changes/names.ts';
import { notFound } from '../../tools/changes/rows.ts';
import { MASKED } from '../../tools/kind.ts';
import { type OpenObject, outsideAccess, type Policy, type RowRule } from './policy.ts';

const STAMPS = ['LastModifiedDate', 'SystemModstamp'];

/**
 * Each row as it may be stored, or why it may not be sent. A row gains the fields that the row rule read, so that it
 * goes stale when they change, and its true name and old values where they are masked, for its card.
 */
export async function judgeRows(
  policy: Policy,
  org: OrgReader,
  step: RecordsStep,
): Promise<(RowChange | ReinsError)[]> {
  const object = await policy.object(org, step.object);
  const { operation, rows } = step;
  if (operation === 'undelete' || !policy.allows(operation, step.object)) {
    throw outsideAccess(`This agent may not ${operation} ${step.object} records.`);
  }
  const touched = new Set(
    rows.flatMap(({ before, after, awaits }) => [...Object.keys({ ...before, ...after }), awaits?.field ?? 'Id']),
  );
  for (const name of touched) fieldOf(object.describe, name);
  const rule = object.rowRule();
  const masked = [...touched].filter((name) => object.masked.has(name));
  const naming = namingFields(object.describe);
  const isNameMasked = naming.some((name) => object.masked.has(name));
  if (!rule && masked.length === 0 && !isNameMasked) return rows;

  const fields = [...(rule?.fields ?? []), ...masked, ...(isNameMasked ? naming : [])];
  const [records, taken] = await Promise.all([
    readRecords(org, { object: step.object, fields, values: rows.map(({ id }) => id ?? null) }),
    rule && takenKeys(org, object, step),
  ]);
  const stored = new Map(records.map((record) => [record.Id, record]));
  const outcome = rule && new Outcome(object, rule, step, policy.bindings.userId);
  return rows.map((row) => {
    const echoed = masked.find((name) => row.after[name] === MASKED);
    if (echoed) return maskWritten(echoed);
    if (row.id === undefined) return taken?.has(row) ? keyTaken(step) : (outcome?.refusal(row) ?? row);
    const record = stored.get(row.id);
    if (!record || (rule && !rule.matches(record))) return notFound(step.object, [row.id]);
    const refusal = operation === 'update' ? outcome?.refusal(row, record) : undefined;
    const shown = masked.filter((name) => Object.hasOwn(row.before, name));
    const before = { ...row.before, ...valuesOf(record, shown) };
    const name = isNameMasked ? nameOf(object.describe, record) : row.name;
    return refusal ?? { ...row, name, before, guard: { ...row.guard, ...valuesOf(record, rule?.fields ?? []) } };
  });
}

/** The new rows whose key belongs to a record that the tool could not see. */
async function takenKeys(org: OrgReader, { whole }: OpenObject, step: RecordsStep): Promise<Set<RowChange>> {
  if (!step.matchKey) return new Set();
  const key = fieldOf(whole, step.matchKey);
  const values = step.rows.map(({ absentKey }) => absentKey ?? null);
  const found = await readRecords(org, { object: whole.name, fields: [key.name], by: key.name, values });
  const taken = new Set(found.map((record) => matchText(key, record[key.name])));
  return new Set(step.rows.filter(({ absentKey }) => absentKey != null && taken.has(matchText(key, absentKey))));
}

function maskWritten(field: string): ReinsError {
  const message = `${MASKED} is not the value of ${field}, and would overwrite it.`;
  return new ReinsError('input', 'invalid_value', message, 'Leave the field out to keep its value.');
}

function keyTaken({ matchKey }: RecordsStep): ReinsError {
  return new ReinsError('policy', 'key_taken', `That ${matchKey} is already in use.`, 'Tell the user.');
}

/** Foresees whether a record would match the row rule once written. What cannot be foreseen counts against it. */
class Outcome {
  readonly #rule: RowRule;
  readonly #fields: { field: FieldDescribe; sources: string[] }[];
  readonly #userId: string;
  readonly #reassigns: boolean;
  readonly #refusal: ReinsError;

  constructor({ whole, describe }: OpenObject, rule: RowRule, step: RecordsStep, userId: string) {
    this.#rule = rule;
    this.#fields = rule.fields
      .map((name) => fieldOf(whole, name))
      .map((field) => ({ field, sources: sourcesOf(whole, field) }));
    this.#userId = userId;
    this.#reassigns = step.assignmentRuleId !== undefined;
    const deciding = this.#fields
      .flatMap(({ field, sources }) => [field.name, ...sources])
      .filter((name) => findField(describe, name));
    this.#refusal = new ReinsError(
      'policy',
      'record_not_allowed',
      `Written like this, the ${whole.name} might not be among the records that this agent may use.`,
      deciding.length > 0 ? `That depends on ${deciding.join(', ')}. Tell the user.` : 'Tell the user.',
    );
  }

  refusal({ after, awaits }: RowChange, record?: OrgRecord): ReinsError | undefined {
    const values: Partial<Values> = {};
    for (const { field, sources } of this.#fields) {
      const { name } = field;
      const setElsewhere = name === awaits?.field || (name === 'OwnerId' && this.#reassigns);
      if (setElsewhere || field.calculated || STAMPS.includes(name)) continue;
      if (Object.hasOwn(after, name)) values[name] = after[name];
      else if (sources.some((source) => Object.hasOwn(after, source))) continue;
      else if (name === 'LastModifiedById') values[name] = this.#userId;
      else values[name] = record ? (record[name] as Values[string]) : this.#initial(field);
    }
    return this.#rule.matches(values) ? undefined : this.#refusal;
  }

  /** A record type can give a picklist a default that no describe shows. */
  #initial(field: FieldDescribe): string | null | undefined {
    if (field.name === 'OwnerId' || field.name === 'CreatedById') return this.#userId;
    const defaulted = field.defaultedOnCreate || Boolean(field.defaultValueFormula) || field.name === 'RecordTypeId';
    return field.createable && field.nillable && !defaulted && !field.type.endsWith('picklist') ? null : undefined;
  }
}
