import type { Field, SObject } from '../schema/model.ts';
import { readField } from './read.ts';
import type { Session } from './session.ts';
import type { Located } from './store.ts';

/** A record as the API prints it. */
export type RecordJson = Record<string, unknown>;

const ADDRESS_PARTS = ['City', 'Country', 'GeocodeAccuracy', 'Latitude', 'Longitude', 'PostalCode', 'State', 'Street'];

/** `version` is written as `66.0`. */
export function recordUrl(version: string, object: SObject, id: string): string {
  return `/services/data/v${version}/sobjects/${object.name}/${id}`;
}

export function attributesOf(version: string, { object, row }: Located): { type: string; url: string } {
  return { type: object.name, url: recordUrl(version, object, row.Id) };
}

/** Prints the given fields of a record. The caller has checked that the user may see them. */
export function presentRecord(session: Session, version: string, record: Located, fields: Field[]): RecordJson {
  const json: RecordJson = { attributes: attributesOf(version, record) };
  for (const field of fields) json[field.name] = presentField(session, record, field);
  return json;
}

export function isCompound(field: Field): boolean {
  return field.type === 'address' || field.type === 'location';
}

/** An address or a location is printed as an object of its parts, or as null when they are all empty. */
export function presentField(session: Session, { object, row }: Located, field: Field): unknown {
  if (!isCompound(field)) return readField(session, object, row, field);
  const parts = (field.type === 'address' ? ADDRESS_PARTS : ['Latitude', 'Longitude']).map((part) => [
    part.charAt(0).toLowerCase() + part.slice(1),
    row[compoundPart(field, part)] ?? null,
  ]);
  return parts.some(([, value]) => value !== null) ? Object.fromEntries(parts) : null;
}

/** The name of the field that holds one part, such as `City`, of an address or a location. */
export function compoundPart(field: Field, part: string): string {
  return field.custom ? field.name.replace(/__c$/, `__${part}__s`) : field.name.replace(/Address$/, part);
}
