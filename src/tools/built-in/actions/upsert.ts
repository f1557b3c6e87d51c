import { ReinsError } from '../../../core/errors.ts';
import type { JsonObject, Value } from '../../../core/json.ts';
import { phrase } from '../../../core/phrase.ts';
import type { Plan } from '../../../core/plan.ts';
import { fieldOf, matchText } from '../../../salesforce/fields.ts';
import type { FieldDescribe, ObjectDescribe, OrgReader } from '../../../salesforce/org.ts';
import { readRecords } from '../../../salesforce/records.ts';
import { type ChangeSet, planChanges } from '../../changes/plan-changes.ts';
import { assertDistinct, checkEach, takeField } from '../../changes/rows.ts';
import { assertMayChange, checkValue, checkValues } from '../../changes/values.ts';

const KEY_TYPES = ['string', 'email', 'phone', 'url', 'int', 'long', 'double', 'reference'];
const MATCHES_SHOWN = 5;

/**
 * Finds the matches with a query, then plans creates and updates. Salesforce's own upsert needs View All Data for a key
 * that is not unique, and could not show on the card which records would change.
 */
export async function planUpsert(
  org: OrgReader,
  object: ObjectDescribe,
  keyName: string,
  records: JsonObject[],
): Promise<Plan> {
  const key = keyField(object, keyName);
  const keyed = checkEach(records, (record) => withKey(key, record));
  assertDistinct(
    keyed.map(({ value }) => matchText(key, value)),
    key.name,
  );
  const matches = await idsByKey(
    org,
    object,
    key,
    keyed.map(({ value }) => value),
  );

  const rows = checkEach([...keyed.entries()], ([index, { value, rest }]): ChangeSet['rows'][number] => {
    const [id, ...others] = matches.get(matchText(key, value)) ?? [];
    if (id && others.length > 0) throw ambiguous(key, value, [id, ...others]);
    assertMayChange(object, id ? 'update' : 'create');
    // Creates and updates travel apart, so each row keeps its place in the call's list.
    const line = index + 1;
    if (!id) return { line, absentKey: value, after: checkValues(object, 'create', { [key.name]: value, ...rest }) };
    return {
      line,
      id,
      after: checkValues(object, 'update', Object.keys(rest).length > 0 ? rest : { [key.name]: value }),
    };
  });

  const creates = rows.filter(({ id }) => !id);
  const keyById = new Map(rows.map(({ id }, index) => [id, matchText(key, keyed[index]?.value)]));
  const only: ChangeSet['only'] = {
    fields: [key.name],
    allows: (values, id) => matchText(key, values[key.name]) === keyById.get(id),
  };
  const plan = await planChanges(org, [
    { operation: 'create', object, rows: creates, matchKey: key.name },
    { operation: 'update', object, rows: rows.filter(({ id }) => id), only },
  ]);
  const mayMiss = creates.length > 0 && !key.unique && !(await org.user()).viewAllData;
  const field = { field: key.label };
  const note = mayMiss
    ? phrase('Matched on {{field}}, among the records that you can see.', field)
    : phrase('Matched on {{field}}.', field);
  return { ...plan, header: { ...plan.header, notes: [note] } };
}

function keyField(object: ObjectDescribe, name: string): FieldDescribe {
  const key = fieldOf(object, name);
  if (key.filterable && KEY_TYPES.includes(key.type)) return key;
  const usual = object.fields.filter(({ idLookup, type }) => idLookup && type !== 'id').map((field) => field.name);
  const next =
    key.type === 'id'
      ? 'Use update_records.'
      : `Use a text or number field${usual.length > 0 ? `, such as ${usual.join(', ')}` : ''}.`;
  throw new ReinsError('input', 'invalid_key', `Records cannot be matched on ${key.name}.`, next);
}

function withKey(key: FieldDescribe, record: JsonObject): { value: Value; rest: JsonObject } {
  const [given = null, rest] = takeField(record, key.name);
  const value = checkValue(key, given);
  if (value !== null) return { value, rest };
  throw new ReinsError('input', 'missing_key', `The record has no ${key.name}.`, 'Give every record its key.');
}

async function idsByKey(
  org: OrgReader,
  object: ObjectDescribe,
  key: FieldDescribe,
  values: Value[],
): Promise<Map<string, string[]>> {
  const ids = new Map<string, string[]>();
  for (const record of await readRecords(org, { object: object.name, fields: [key.name], by: key.name, values })) {
    const value = matchText(key, record[key.name]);
    const same = ids.get(value) ?? [];
    same.push(String(record.Id));
    ids.set(value, same);
  }
  return ids;
}

function ambiguous(key: FieldDescribe, value: Value, ids: string[]): ReinsError {
  const shown = `${ids.slice(0, MATCHES_SHOWN).join(', ')}${ids.length > MATCHES_SHOWN ? ', …' : ''}`;
  const message = `${key.name} ${JSON.stringify(value)} matches ${ids.length} records: ${shown}.`;
  return new ReinsError('input', 'ambiguous_key', message, 'Ask the user which is meant, and update it by its id.');
}
