import { OrgError, saveError } from '../errors.ts';
import { deleteRecord } from '../records/delete.ts';
import { parseId } from '../records/formats.ts';
import { isJsonObject, type RecordInput, takeField } from '../records/input.ts';
import { presentRecord } from '../records/present.ts';
import { createRecord, updateRecord } from '../records/save.ts';
import { visibleObject } from '../records/session.ts';
import { locateReadable } from '../records/sharing.ts';
import { keyOf } from '../records/table.ts';
import { upsertRecord } from '../records/upsert.ts';
import type { SObject, Value } from '../schema/model.ts';
import { type ApiRequest, badJson, jsonBody, objectInPath, ok, type Reply, type Route } from './route.ts';
import { fieldsNamed, idOf, keyInPath } from './sobjects.ts';

const MAX_WRITES = 200;
const MAX_READS = 2000;
const MAX_TYPE_RUNS = 10;
const MAX_UPDATES_OF_ONE = 12;

interface RowResult {
  id?: string;
  success: boolean;
  errors: unknown[];
  created?: boolean;
}

interface TypedInput {
  object: SObject;
  input: RecordInput;
}

function create(request: ApiRequest): Reply {
  const { records, allOrNone } = readRecords(request);
  return saveEach(request, records, allOrNone, ({ object, input }) => ({
    id: createRecord(request.session, object, input),
  }));
}

function update(request: ApiRequest): Reply {
  const { records, allOrNone } = readRecords(request);
  const seen = new Map<string, number>();
  return saveEach(request, records, allOrNone, ({ object, input }) => {
    const { value, rest } = takeField(input, 'Id');
    if (!value) throw saveError('MISSING_ARGUMENT', 'Id not specified in an update call');
    const id = idOf(object, String(value));
    if (countUp(seen, id) > MAX_UPDATES_OF_ONE) {
      throw saveError(
        'DUPLICATE_VALUE',
        `Maximum number of duplicate updates in one batch (${MAX_UPDATES_OF_ONE} allowed).`,
      );
    }
    updateRecord(request.session, object, id, rest);
    return { id };
  });
}

function upsert(request: ApiRequest, name: string, keyName: string): Reply {
  const object = objectInPath(request, name);
  const key = keyInPath(request, object, keyName);
  const { records, allOrNone } = readRecords(request);
  if (records.some((record) => record.object !== object))
    throw new OrgError('INVALID_TYPE', `Every record must be of type ${object.name}`);
  const keyValue = ({ input }: TypedInput): Value => keyOf(key, String(takeField(input, key.name).value ?? '').trim());
  const uses = new Map<Value, number>();
  for (const record of records) countUp(uses, keyValue(record));
  return saveEach(request, records, allOrNone, (record) => {
    const value = keyValue(record);
    if (value && uses.get(value) !== 1)
      throw saveError('DUPLICATE_VALUE', `Duplicate external id specified: ${value}`, key.name);
    return upsertRecord(request.session, object, key, record.input, request.query.get('updateOnly') === 'true');
  });
}

function remove(request: ApiRequest): Reply {
  const { session, query } = request;
  const ids = withinLimit(listParameter(request, 'ids'), MAX_WRITES);
  return saveEach(request, ids, query.get('allOrNone') === 'true', (written) => {
    const id = parseId(written);
    const object = id && session.store.objectOf(id);
    if (!id || !object) throw saveError('MALFORMED_ID', `malformed id ${written}`);
    deleteRecord(session, object, id);
    return { id };
  });
}

function retrieve(request: ApiRequest, name: string): Reply {
  const { session, version } = request;
  const object = objectInPath(request, name);
  const { ids, fields } =
    request.method === 'GET'
      ? { ids: listParameter(request, 'ids'), fields: listParameter(request, 'fields') }
      : jsonBody(request);
  if (!Array.isArray(ids) || !Array.isArray(fields) || fields.length === 0) {
    throw new OrgError('MISSING_ARGUMENT', 'Both ids and fields are required');
  }
  const selected = fieldsNamed(request, object, [...fields.map(String), 'Id']);
  const records = withinLimit(ids, MAX_READS).map((id) => locateReadable(session, parseId(String(id))));
  return ok(
    records.map((record) => (record?.object === object ? presentRecord(session, version, record, selected) : null)),
  );
}

function readRecords(request: ApiRequest): { records: TypedInput[]; allOrNone: boolean } {
  const { records = [], allOrNone } = jsonBody(request);
  if (!Array.isArray(records) || !records.every(isJsonObject)) throw badJson('records must be an array of objects');
  const typed = withinLimit(records, MAX_WRITES).map((input) => {
    const type = isJsonObject(input.attributes) ? input.attributes.type : undefined;
    if (typeof type !== 'string') throw new OrgError('INVALID_TYPE', 'Each record must have attributes with a type');
    const object = visibleObject(request.session, type);
    if (!object) throw new OrgError('INVALID_TYPE', `sObject type '${type}' is not supported.`);
    return { object, input };
  });
  if (typed.filter(({ object }, index) => object !== typed[index - 1]?.object).length > MAX_TYPE_RUNS) {
    throw new OrgError(
      'INVALID_BATCH_REQUEST',
      `Cannot have more than ${MAX_TYPE_RUNS} chunks in a single operation. Please rearrange the data to reduce chunking.`,
    );
  }
  return { records: typed, allOrNone: allOrNone === true || allOrNone === 'true' };
}

function listParameter({ query }: ApiRequest, name: string): string[] {
  return query.get(name)?.split(',').filter(Boolean) ?? [];
}

function withinLimit<T>(items: T[], limit: number): T[] {
  if (items.length === 0) throw new OrgError('REQUIRED_FIELD_MISSING', 'At least 1 record is required');
  if (items.length > limit)
    throw new OrgError(
      'EXCEEDED_ID_LIMIT',
      `record limit reached. cannot submit more than ${limit} records into this call`,
    );
  return items;
}

function countUp<Key>(counts: Map<Key, number>, key: Key): number {
  const count = (counts.get(key) ?? 0) + 1;
  counts.set(key, count);
  return count;
}

/** The reply is a 200 however many rows fail. Only a value that cannot be read as its type fails the whole request. */
function saveEach<T>(
  request: ApiRequest,
  items: T[],
  allOrNone: boolean,
  save: (item: T) => { id: string; created?: boolean },
): Reply {
  const { store } = request.session;
  const savepoint = store.savepoint();
  const results = items.map((item): RowResult => {
    try {
      const { id, created } = store.atomically(() => save(item));
      return { id, success: true, errors: [], created };
    } catch (error) {
      if (!(error instanceof OrgError) || error.errorCode === 'JSON_PARSER_ERROR') throw error;
      return failure(error);
    }
  });
  const hasFailures = results.some(({ success }) => !success);
  if (!allOrNone || !hasFailures) return { status: 200, body: results, hasFailures };
  store.rollBack(savepoint);
  const message = 'Record rolled back because not all records were valid and the request was using AllOrNone header';
  const rolledBack = failure(saveError('ALL_OR_NONE_OPERATION_ROLLED_BACK', message));
  return { status: 200, body: results.map((result) => (result.success ? rolledBack : result)), hasFailures };
}

function failure({ errorCode, message, fields = [], extra }: OrgError): RowResult {
  return { success: false, errors: [{ statusCode: errorCode, message, fields, ...extra }] };
}

export const collectionRoutes: Route[] = [
  { method: 'POST', path: '/composite/sobjects', handle: create },
  { method: 'PATCH', path: '/composite/sobjects', handle: update },
  { method: 'DELETE', path: '/composite/sobjects', handle: remove },
  { method: 'GET', path: '/composite/sobjects/:object', handle: retrieve },
  { method: 'POST', path: '/composite/sobjects/:object', handle: retrieve, readsOnly: () => true },
  { method: 'PATCH', path: '/composite/sobjects/:object/:key', handle: upsert },
];
