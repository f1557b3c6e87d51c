import { notFound, OrgError, saveError } from '../errors.ts';
import { deleteRecord } from '../records/delete.ts';
import { parseId } from '../records/formats.ts';
import { findByKey, keyField, type RecordInput, takeField } from '../records/input.ts';
import { presentRecord, recordUrl } from '../records/present.ts';
import { createRecord, updateRecord } from '../records/save.ts';
import { visibleField, visibleFields } from '../records/session.ts';
import { locateReadable } from '../records/sharing.ts';
import type { Located } from '../records/store.ts';
import { AmbiguousKey, upsertRecord } from '../records/upsert.ts';
import type { Field, SObject } from '../schema/model.ts';
import { headerTime, ifModified } from './describe.ts';
import { type ApiRequest, jsonBody, objectInPath, type Reply, type Route } from './route.ts';

/** From this version on, an upsert says whether it created the record. */
const UPSERT_REPORTS_CREATED = 46;

function create(request: ApiRequest, name: string): Reply {
  const object = objectInPath(request, name);
  return created(request, object, createRecord(request.session, object, jsonBody(request)));
}

function created(request: ApiRequest, object: SObject, id: string, extra = {}): Reply {
  return {
    status: 201,
    body: { id, success: true, errors: [], ...extra },
    headers: { Location: recordUrl(request.version, object, id) },
  };
}

function retrieve(request: ApiRequest, name: string, written: string): Reply {
  const object = objectInPath(request, name);
  const record = locateReadable(request.session, idInPath(written));
  if (record?.object !== object) throw notFound();
  return show(request, record);
}

function show(request: ApiRequest, record: Located): Reply {
  const { session, version, query } = request;
  const names = query.get('fields')?.split(',');
  const fields = names ? fieldsNamed(request, record.object, [...names, 'Id']) : visibleFields(session, record.object);
  return ifModified(request, modifiedAt(record), () => presentRecord(session, version, record, fields));
}

export function fieldsNamed({ session }: ApiRequest, object: SObject, names: string[]): Field[] {
  return names.map((name) => {
    const field = visibleField(session, object, name.trim());
    if (!field) throw new OrgError('INVALID_FIELD', `No such column '${name}' on entity '${object.name}'`);
    return field;
  });
}

function modifiedAt({ row }: Located): number {
  return Date.parse(String(row.LastModifiedDate)) || 0;
}

function update(request: ApiRequest, name: string, written: string): Reply {
  const object = objectInPath(request, name);
  const input = withoutKey(jsonBody(request), 'Id');
  const id = targetId(object, written);
  const since = headerTime(request, 'if-unmodified-since');
  const record = since === undefined ? undefined : locateReadable(request.session, id);
  if (since !== undefined && record && modifiedAt(record) > since) {
    throw new OrgError('PRECONDITION_FAILED', 'The record has been modified since the time in If-Unmodified-Since', {
      status: 412,
    });
  }
  updateRecord(request.session, object, id, input);
  return { status: 204 };
}

function remove(request: ApiRequest, name: string, written: string): Reply {
  const object = objectInPath(request, name);
  deleteRecord(request.session, object, targetId(object, written));
  return { status: 204 };
}

function retrieveByKey(request: ApiRequest, name: string, keyName: string, value: string): Reply {
  const object = objectInPath(request, name);
  const rows = findByKey(request.session, object, keyInPath(request, object, keyName), value);
  if (rows.length > 1)
    return choices(
      request,
      object,
      rows.map(({ Id }) => Id),
    );
  if (!rows[0]) throw notFound();
  return show(request, { object, row: rows[0] });
}

function upsert(request: ApiRequest, name: string, keyName: string, value: string): Reply {
  const object = objectInPath(request, name);
  const key = keyInPath(request, object, keyName);
  const input = { ...withoutKey(jsonBody(request), key.name), [key.name]: value };
  const reports = Number(request.version) >= UPSERT_REPORTS_CREATED;
  try {
    const result = upsertRecord(request.session, object, key, input, request.query.get('updateOnly') === 'true');
    if (result.created) return created(request, object, result.id, reports ? { created: true } : {});
    return reports
      ? { status: 200, body: { id: result.id, success: true, errors: [], created: false } }
      : { status: 204 };
  } catch (error) {
    if (error instanceof AmbiguousKey) return choices(request, object, error.ids);
    throw error;
  }
}

function choices({ version }: ApiRequest, object: SObject, ids: string[]): Reply {
  return { status: 300, body: ids.map((id) => recordUrl(version, object, id)) };
}

/** What the path says about a record may not be repeated in the body. */
function withoutKey(input: RecordInput, name: string): RecordInput {
  if (takeField(input, name).value === undefined) return input;
  throw new OrgError('INVALID_FIELD', `The ${name} field should not be specified in the sobject data.`);
}

export function keyInPath({ session }: ApiRequest, object: SObject, name: string): Field {
  const key = keyField(session, object, name);
  if (!key) throw noSuchKey(name);
  return key;
}

/** A segment that does not look like an id is taken for the name of an external id field. */
function idInPath(written: string): string | undefined {
  if (!/^[a-z0-9]{15}([a-z0-9]{3})?$/i.test(written) || !/\d/.test(written)) throw noSuchKey(written);
  return parseId(written);
}

function noSuchKey(name: string): OrgError {
  return notFound(`Provided external ID field does not exist or is not accessible: ${name}`);
}

function targetId(object: SObject, written: string): string {
  idInPath(written);
  return idOf(object, written);
}

/** The id of a record to write, which must be one of this object. */
export function idOf(object: SObject, written: string): string {
  const id = parseId(written);
  if (!id?.startsWith(object.keyPrefix)) {
    throw saveError('MALFORMED_ID', `${object.fields.get('id')?.label}: id value of incorrect type: ${written}`, 'Id');
  }
  return id;
}

export const sobjectRoutes: Route[] = [
  { method: 'POST', path: '/sobjects/:object', handle: create },
  { method: 'GET', path: '/sobjects/:object/:id', handle: retrieve },
  { method: 'PATCH', path: '/sobjects/:object/:id', handle: update },
  { method: 'DELETE', path: '/sobjects/:object/:id', handle: remove },
  { method: 'GET', path: '/sobjects/:object/:key/:value', handle: retrieveByKey },
  { method: 'PATCH', path: '/sobjects/:object/:key/:value', handle: upsert },
];
