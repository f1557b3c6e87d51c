import { readField, readPath, recordName } from '../records/read.ts';
import { type Session, visibleField, visibleObject, visibleParent } from '../records/session.ts';
import { locateReadable, readableRows } from '../records/sharing.ts';
import type { Located } from '../records/store.ts';
import type { Row } from '../records/table.ts';
import type { Field, SObject, Value } from '../schema/model.ts';
import { recordAccessRow } from './access-rows.ts';
import type { FieldPath } from './ast.ts';
import { derivedField, type Operand } from './operand.ts';
import { malformed, QueryError } from './query-error.ts';

/** Where a query's field names are looked up. */
export interface Scope {
  session: Session;
  object: SObject;
  aliases?: Map<string, string[]>;
}

/** A step from a record to its parent. A parent that the user cannot read counts as missing. */
export interface Hop {
  name: string;
  reference: Field;
  /** Absent when the parent may be of several objects. */
  target?: SObject;
  follow(row: Row): Located | undefined;
}

export interface Column extends Operand<Row> {
  hops: Hop[];
  /** Reads the value from the record that the hops lead to. */
  readAtEnd(end: Located): Value;
}

const MAX_HOPS = 5;
const HINT = 'Please reference your WSDL or the describe call for the appropriate names.';

/** All that can be read through a polymorphic relationship without TYPEOF. */
const NAME_FIELDS = [
  'Id',
  'Name',
  'Type',
  'FirstName',
  'LastName',
  'Alias',
  'Email',
  'Phone',
  'Title',
  'Username',
  'IsActive',
  'ProfileId',
  'UserRoleId',
  'RecordTypeId',
];

export function resolveObject(session: Session, { path, at }: FieldPath): SObject {
  const object = visibleObject(session, path.join('.'));
  if (object) return object;
  const message = `sObject type '${path.join('.')}' is not supported. If you are attempting to use a custom object, be sure to append the '__c' after the entity name. ${HINT}`;
  throw new QueryError('INVALID_TYPE', message, at);
}

export function resolveColumn(scope: Scope, expression: FieldPath): Column {
  const { session, object } = scope;
  const path = withoutAlias(scope, expression.path);
  const hops = resolveHops(scope, path.slice(0, -1), expression.at);
  const name = path.at(-1) ?? '';
  const last = hops.at(-1);
  const { field, readAtEnd } =
    last && !last.target
      ? nameColumn(session, last, name, expression.at)
      : ownColumn(session, last?.target ?? object, name, expression.at);
  if (!last) return { field, hops, readAtEnd, read: (row) => readField(session, object, row, field) };
  const read = (row: Row): Value => {
    const end = hops.reduce<Located | undefined>((at, hop) => at && hop.follow(at.row), { object, row });
    return end ? readAtEnd(end) : null;
  };
  return { field, hops, readAtEnd, read };
}

export function resolveHops({ session, object }: Scope, names: string[], at: number): Hop[] {
  if (names.length > MAX_HOPS) {
    throw malformed(
      `cannot query foreign key relationships more than ${MAX_HOPS} levels away from the root SObject`,
      at,
    );
  }
  let from: SObject | undefined = object;
  return names.map((name) => {
    // Past a polymorphic owner, only a user's own relationships go on.
    const source = from ?? (/^(profile|userrole)$/i.test(name) ? session.store.object('User') : undefined);
    const hop = source && (accessHop(session, source, name) ?? parentHop(session, source, name));
    if (!hop) throw unknownRelationship('INVALID_FIELD', name, 'field path', at);
    from = hop.target;
    return hop;
  });
}

export function unknownRelationship(errorCode: string, name: string, place: string, at: number): QueryError {
  const message = `Didn't understand relationship '${name}' in ${place}. If you are attempting to use a custom relationship, be sure to append the '__r' after the custom relationship name. ${HINT}`;
  return new QueryError(errorCode, message, at);
}

/** A path may start with an alias from the FROM clause, or with the object's own name. */
function withoutAlias({ object, aliases }: Scope, path: string[]): string[] {
  if (path.length < 2) return path;
  const head = path[0]?.toLowerCase() ?? '';
  const expanded = [...(aliases?.get(head) ?? path.slice(0, 1)), ...path.slice(1)];
  const first = expanded[0]?.toLowerCase() ?? '';
  return expanded.length > 1 && first === object.name.toLowerCase() && !object.parents.has(first)
    ? expanded.slice(1)
    : expanded;
}

function parentHop(session: Session, object: SObject, name: string): Hop | undefined {
  const reference = visibleParent(session, object, name);
  if (!reference) return undefined;
  const hop = { name: reference.relationshipName ?? name, reference };
  if (reference.referenceTo.length > 1)
    return { ...hop, follow: (row) => locateReadable(session, row[reference.name]) };
  const target = visibleObject(session, reference.referenceTo[0] ?? '');
  if (!target) return undefined;
  const readable = readableRows(session, target);
  const follow = (row: Row): Located | undefined => {
    const parent = session.store.locate(row[reference.name]);
    return parent && readable(parent.row) ? parent : undefined;
  };
  return { ...hop, target, follow };
}

function accessHop(session: Session, object: SObject, name: string): Hop | undefined {
  const target = name.toLowerCase() === 'userrecordaccess' ? session.store.object(name) : undefined;
  const reference = object.fields.get('id');
  if (!target || !reference) return undefined;
  return {
    name: target.name,
    reference,
    target,
    follow: (row) => ({ object: target, row: recordAccessRow(session, { object, row }) }),
  };
}

function ownColumn(session: Session, object: SObject, name: string, at: number): Pick<Column, 'field' | 'readAtEnd'> {
  const field = visibleField(session, object, name);
  if (!field) throw noSuchColumn(name, object.name, at);
  return { field, readAtEnd: (end) => readField(session, object, end.row, field) };
}

function nameColumn(session: Session, hop: Hop, written: string, at: number): Pick<Column, 'field' | 'readAtEnd'> {
  const name = NAME_FIELDS.find((candidate) => candidate.toLowerCase() === written.toLowerCase());
  if (!name) throw noSuchColumn(written, 'Name', at);
  const field = derivedField(
    hop.reference,
    name,
    name.endsWith('Id') ? 'id' : name === 'IsActive' ? 'boolean' : 'string',
  );
  const readAtEnd = ({ object, row }: Located): Value => {
    if (name === 'Type') return object.name === 'Group' && row.Type === 'Queue' ? 'Queue' : object.name;
    if (name === 'Name') return recordName(session, object, row);
    return visibleField(session, object, name) ? readPath(session, object, row, name) : null;
  };
  return { field, readAtEnd };
}

function noSuchColumn(name: string, entity: string, at: number): QueryError {
  const message = `No such column '${name}' on entity '${entity}'. If you are attempting to use a custom field, be sure to append the '__c' after the custom field name. ${HINT}`;
  return new QueryError('INVALID_FIELD', message, at);
}
