import type { Call } from '../core/call.ts';
import type { CardChange } from '../core/card.ts';
import type { Values } from '../core/json.ts';
import { fieldOf, matchText } from '../salesforce/fields.ts';
import type { OrgReader, OrgRecord } from '../salesforce/org.ts';
import { distinctNames, queryAllPages, readRecords, valueAt } from '../salesforce/records.ts';
import { quote } from '../salesforce/soql/literals.ts';

const MAX_NEW_RECORDS = 10_000;

export interface PresentRecord {
  id: string;
  values: Values;
}

/**
 * For each change on a call's card, the record as `org` shows it now, or null when there is none. A create has no id
 * to look for, so it gets the most alike of the records that the call's user has created since.
 */
export async function presentRecords(org: OrgReader, call: Call): Promise<(PresentRecord | null)[]> {
  const changes = call.card?.changes ?? [];
  const found = new Map<CardChange, PresentRecord>();
  for (const object of new Set(changes.map((change) => change.object))) {
    const described = await org.describe(object);
    const own = changes.filter((change) => change.object === object);
    const fields = own.flatMap((change) => change.fields.map(({ field }) => fieldOf(described, field).name));
    const existing = await readRecords(org, { object, fields, values: own.flatMap(({ id }) => id ?? []) });
    const created = new Set(own.some(({ id }) => !id) ? await createdSince(org, call, object, fields) : []);
    const likeness = (change: CardChange, record: OrgRecord): number =>
      change.fields.filter(({ field, new: planned }) => {
        const type = fieldOf(described, field);
        return matchText(type, planned) === matchText(type, valueAt(record, field));
      }).length;

    // The best pairs first, so that a row which was not created cannot take the record of one that was.
    const pairs = own
      .filter(({ id }) => !id)
      .flatMap((change) => [...created].map((record) => ({ change, record, alike: likeness(change, record) })));
    for (const { change, record, alike } of pairs.sort((a, b) => b.alike - a.alike)) {
      if (alike > 0 && !found.has(change) && created.delete(record)) found.set(change, shown(change, record));
    }
    for (const change of own) {
      const record = existing.find(({ Id }) => Id === change.id);
      if (record) found.set(change, shown(change, record));
    }
  }
  return changes.map((change) => found.get(change) ?? null);
}

function createdSince(org: OrgReader, call: Call, object: string, fields: string[]): Promise<OrgRecord[]> {
  const since = `CreatedById = ${quote(call.userId)} AND CreatedDate >= ${call.createdAt.slice(0, 19)}Z`;
  const selected = distinctNames(['Id', ...fields]).join(', ');
  return queryAllPages(
    org,
    `SELECT ${selected} FROM ${object} WHERE ${since} ORDER BY CreatedDate LIMIT ${MAX_NEW_RECORDS}`,
  );
}

function shown({ fields }: CardChange, record: OrgRecord): PresentRecord {
  return {
    id: String(record.Id),
    values: Object.fromEntries(fields.map(({ field }) => [field, valueAt(record, field)])),
  };
}
