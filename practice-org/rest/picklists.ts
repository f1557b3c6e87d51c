/** The UI API's picklist values, which, unlike a describe, follow the record type. */
import { notFound, OrgError } from '../errors.ts';
import { parseId } from '../records/formats.ts';
import { visibleField, visibleFields, visibleObject } from '../records/session.ts';
import { controllingValues } from '../schema/describe.ts';
import { MASTER_RECORD_TYPE_ID } from '../schema/ids.ts';
import type { Field, RecordType, SObject } from '../schema/model.ts';
import { type ApiRequest, ok, type Reply, type Route } from './route.ts';

const OUTSIDE_UI_API = ['Task', 'Event'];

function resolve({ session }: ApiRequest, name: string, recordTypeId: string): [SObject, RecordType | undefined] {
  const object = visibleObject(session, name);
  if (!object) throw new OrgError('INSUFFICIENT_ACCESS', "You don't have access to this record.", { status: 403 });
  if (OUTSIDE_UI_API.includes(object.name))
    throw new OrgError('INVALID_TYPE', `Object ${object.name} is not supported in UI API`);
  const id = parseId(recordTypeId);
  const recordType = object.recordTypes.find((type) => type.id === id);
  if (!recordType && id !== MASTER_RECORD_TYPE_ID) throw notFound();
  return [object, recordType];
}

function valuesOf(url: string, object: SObject, recordType: RecordType | undefined, field: Field): object {
  const offerOf = (name = '') => recordType?.picklists.get(name.toLowerCase());
  const offer = offerOf(field.name);
  const controlling = controllingValues(object, field).filter(
    (value) => offerOf(field.controllerName)?.values.includes(value) ?? true,
  );
  const values = field.picklistValues
    .filter(({ value, active }) => active && (offer?.values.includes(value) ?? true))
    .map(({ value, label, validFor = [] }) => ({
      attributes: null,
      label,
      validFor: controlling.flatMap((each, index) => (validFor.includes(each) ? index : [])),
      value,
    }));
  return {
    controllerValues: Object.fromEntries(controlling.map((value, index) => [value, index])),
    defaultValue: values.find(({ value }) => value === (offer ?? field).defaultValue) ?? null,
    url,
    values,
  };
}

const isPicklist = ({ type }: Field): boolean => type === 'picklist' || type === 'multipicklist';

function allPicklists(request: ApiRequest, name: string, recordTypeId: string): Reply {
  const [object, recordType] = resolve(request, name, recordTypeId);
  const entries = visibleFields(request.session, object)
    .filter(isPicklist)
    .map((field) => [field.name, valuesOf(`${request.path}/${field.name}`, object, recordType, field)]);
  return ok({ picklistFieldValues: Object.fromEntries(entries) });
}

function onePicklist(request: ApiRequest, name: string, recordTypeId: string, fieldName: string): Reply {
  const [object, recordType] = resolve(request, name, recordTypeId);
  const field = visibleField(request.session, object, fieldName);
  if (!field) throw notFound();
  if (!isPicklist(field)) throw new OrgError('INVALID_FIELD', `Field ${field.name} is not a picklist.`);
  return ok(valuesOf(request.path, object, recordType, field));
}

export const picklistRoutes: Route[] = [
  { method: 'GET', path: '/ui-api/object-info/:object/picklist-values/:recordType', handle: allPicklists },
  { method: 'GET', path: '/ui-api/object-info/:object/picklist-values/:recordType/:field', handle: onePicklist },
];
