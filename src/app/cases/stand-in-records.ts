import type { Call } from '../../core/call.ts';
import type { Json, Value } from '../../core/json.ts';
import { isRequiredOnCreate, nameFieldOf } from '../../salesforce/fields.ts';
import { isId, objectOfId, shortId } from '../../salesforce/ids.ts';
import { type ObjectDescribe, type OrgReader, type OrgRecord, undefinedIfRefused } from '../../salesforce/org.ts';
import { quote } from '../../salesforce/soql/literals.ts';
import type { Case } from './case.ts';
import { literally } from './references.ts';

const ID_LIKE = /\b(?=[a-zA-Z]*\d)[a-zA-Z0-9]{15}(?:[a-zA-Z0-5]{3})?\b/g;
const MOST_RECORDS = 50;

interface Conversation {
  /** All that was said and read in it. */
  text: string;
  calls: Call[];
  userId: string;
  /** The person who takes that user's place. */
  user: Case['user'];
}

export function idsIn(value: Json | undefined): string[] {
  return (JSON.stringify(value ?? '').match(ID_LIKE) ?? []).filter(isId).map(shortId);
}

/** Gives the records of a real conversation names, and says how a practice org comes by their like. */
export class StandInRecords {
  readonly records: Case['records'] = {};
  readonly #names = new Map<string, string | undefined>();
  readonly #org: OrgReader;
  readonly #conversation: Conversation;

  constructor(org: OrgReader, conversation: Conversation) {
    this.#org = org;
    this.#conversation = conversation;
    this.#names.set(shortId(conversation.userId), conversation.user);
  }

  /** Whether every id in `value` has a name. */
  covers(value: Json): boolean {
    return idsIn(value).every((id) => this.#names.get(id));
  }

  /** Text as a case writes it, with names in the place of ids. */
  write(text: string): string {
    return literally(text).replace(ID_LIKE, (id) => {
      const name = this.#names.get(shortId(id));
      return name ? `$${name}` : id;
    });
  }

  /** Passes over users, records that the reader cannot find, and those made since `before`. */
  async add(id: string, before: number): Promise<void> {
    if (this.#names.has(id) || this.#names.size > MOST_RECORDS) return;
    this.#names.set(id, undefined);
    const found = await this.#read(id).catch(undefinedIfRefused);
    if (!found || found.object.name === 'User' || Date.parse(String(found.record.CreatedDate)) >= before) return;
    const { object, record } = found;
    const source = await this.#sourceOf(object, record, before);
    const name = `${object.name.replace(/__c$/, '').toLowerCase()}${Object.keys(this.records).length + 1}`;
    this.records[name] = source;
    this.#names.set(id, name);
  }

  async #read(id: string): Promise<{ object: ObjectDescribe; record: OrgRecord }> {
    const object = await this.#org.describe((await objectOfId(this.#org, id)).name);
    return { object, record: await this.#org.get<OrgRecord>(`/sobjects/${object.name}/${id}`) };
  }

  async #sourceOf(object: ObjectDescribe, now: OrgRecord, before: number): Promise<Case['records'][string]> {
    const earlier = this.#earlierValues(String(now.Id));
    const record = { ...now, ...earlier };
    const nameField = nameFieldOf(object)?.name;
    if (nameField && (await this.#org.user()).org.environment === 'practice') {
      return {
        query: literally(`SELECT Id FROM ${object.name} WHERE ${nameField} = ${quote(String(record[nameField]))}`),
      };
    }
    const fields: Record<string, Json> = {};
    for (const field of object.fields) {
      const value = record[field.name];
      if (!field.createable || value === null || value === undefined) continue;
      const needed = isRequiredOnCreate(field) || field.name === nameField || field.name in earlier;
      const isLookup = field.type === 'reference';
      if (isLookup && needed) await this.add(shortId(String(value)), before);
      // Beyond what the record cannot do without, the case gets only values that the conversation already holds.
      const wanted = isLookup ? this.covers(value) : needed || this.#conversation.text.includes(String(value));
      if (wanted) fields[field.name] = typeof value === 'string' ? this.write(value) : value;
    }
    return { create: object.name, fields };
  }

  /** What the conversation's cards say the record held before they changed it. */
  #earlierValues(id: string): Record<string, Value> {
    const changes = this.#conversation.calls.flatMap(({ card }) => card?.changes ?? []);
    const fields = changes.filter((change) => change.id === id).flatMap((change) => change.fields);
    return Object.fromEntries(fields.reverse().flatMap(({ field, old }) => (old === undefined ? [] : [[field, old]])));
  }
}
