import { parseId } from '../records/formats.ts';
import type { Session } from '../records/session.ts';
import { locateReadable, recordAccess } from '../records/sharing.ts';
import type { Located } from '../records/store.ts';
import type { Row } from '../records/table.ts';
import type { SObject } from '../schema/model.ts';
import type { Query } from './ast.ts';
import { malformed } from './query-error.ts';

/** The id that Salesforce gives rows that are not stored. */
const NO_ID = '000000000000000AAA';
const MAX_RECORDS = 200;

/** The rows of the two objects that answer questions about access, or undefined for any other object. */
export function accessRows(session: Session, object: SObject, query: Query): Row[] | undefined {
  if (object.name === 'UserPermissionAccess') return [permissionRow(session, object)];
  return object.name === 'UserRecordAccess' ? recordAccessRows(session, query) : undefined;
}

function permissionRow({ user }: Session, object: SObject): Row {
  const names = [...object.fields.values()].map(({ name }) => name).filter((name) => name.startsWith('Permissions'));
  const held = names.map((name) => [name, user.permissions.userPermissions.has(name.slice('Permissions'.length))]);
  return { Id: NO_ID, ...Object.fromEntries(held) };
}

function recordAccessRows(session: Session, query: Query): Row[] {
  const [userId, ...otherUsers] = requiredIds(query, 'userid');
  const recordIds = requiredIds(query, 'recordid');
  const { at } = query.from;
  if (!userId || otherUsers.length > 0 || recordIds.length === 0) {
    throw malformed(
      'Can filter on only UserId = [single ID], either RecordId = [single ID] or RecordId IN [list of IDs], and Has*Access = true',
      at,
    );
  }
  if (recordIds.length > MAX_RECORDS) throw malformed(`Can only query up to ${MAX_RECORDS} records at a time`, at);
  const selectsRecordId = query.select.some(
    (item) =>
      item.kind === 'expression' &&
      item.expression.kind === 'field' &&
      item.expression.path.at(-1)?.toLowerCase() === 'recordid',
  );
  if (!selectsRecordId) throw malformed('RecordId field must be selected', at);
  const user = Object.values(session.store.model.users).find(({ id }) => id === userId);
  if (!user) return [];
  const records = [...new Set(recordIds)].flatMap((id) => locateReadable(session, id) ?? []);
  return records.map((record) => recordAccessRow({ ...session, user }, record));
}

function requiredIds({ where }: Query, field: string): string[] {
  const terms = where?.kind === 'and' ? where.terms : [where];
  return terms.flatMap((term) => {
    if (term?.kind !== 'compare' || term.left.kind !== 'field' || !['=', 'IN'].includes(term.operator)) return [];
    return term.left.path.join().toLowerCase() === field ? term.values.flatMap(({ text }) => parseId(text) ?? []) : [];
  });
}

export function recordAccessRow(session: Session, { object, row }: Located): Row {
  const access = recordAccess(session, object, row);
  return {
    Id: NO_ID,
    UserId: session.user.id,
    RecordId: row.Id,
    HasReadAccess: access.read,
    HasEditAccess: access.edit,
    HasDeleteAccess: access.delete,
    HasTransferAccess: access.full,
    HasAllAccess: access.full,
    MaxAccessLevel: access.full ? 'All' : access.edit ? 'Edit' : access.read ? 'Read' : 'None',
  };
}
