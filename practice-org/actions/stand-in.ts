/** The practice org runs no Apex and no Flow. A project supplies a TypeScript function to run in the place of each. */
import { createRequire } from 'node:module';
import type { Jiti } from 'jiti';
import { saveError } from '../errors.ts';
import { deleteRecord } from '../records/delete.ts';
import { parseId } from '../records/formats.ts';
import { createRecord, updateRecord } from '../records/save.ts';
import { type Session, visibleObject } from '../records/session.ts';
import type { RunMode } from '../schema/automation.ts';
import type { ObjectAccess, OrgUser, SObject, Value, Values } from '../schema/model.ts';
import { executeQuery } from '../soql/execute.ts';
import type { Printer, ResultSet } from '../soql/select.ts';
import type { ActionValues } from './action.ts';
import { type EmailInput, sendEmail } from './email.ts';

/** What a stand-in may do. Every method is synchronous, and throws what the org refuses. */
export interface StandInOrg {
  user: { id: string; name: string };
  /** `:name` in the SOQL stands for that entry of `binds`, quoted as needed. */
  query<Result = Values>(soql: string, binds?: Record<string, Value | Value[]>): Result[];
  create(object: string, values: Values): string;
  update(id: string, values: Values): void;
  delete(id: string): void;
  sendEmail(email: EmailInput): void;
}

const require = createRequire(import.meta.url);
let loader: Jiti | undefined;

/** Calls the file's default export with one input, and returns its outputs. */
export function runStandIn(file: string, session: Session, mode: RunMode, input: ActionValues): ActionValues {
  // Requests are synchronous, and most orgs never run a stand-in, so the loader is required on first use.
  loader ??= (require('jiti') as typeof import('jiti')).createJiti(import.meta.url, { interopDefault: false });
  const standIn: unknown = loader(file).default;
  if (typeof standIn !== 'function') throw new Error('its stand-in must export a function as its default');
  // Apex and Flows run no assignment rules unless they ask for them.
  const running = { ...session, user: inMode(session, mode), headers: { 'sforce-auto-assign': 'FALSE' } };
  const { org, close } = openOrg(running);
  try {
    const outputs = standIn(input, org);
    if (!(outputs instanceof Promise)) return outputs ?? {};
    outputs.catch(() => {});
    throw new Error('its stand-in must not be async: an action is one transaction');
  } finally {
    close();
  }
}

/** The same user, with the access that the class or Flow runs with. */
function inMode({ store, user }: Session, mode: RunMode): OrgUser {
  if (mode === 'user') return user;
  const everything = store.model.users.admin.permissions;
  if (mode === 'system' || user.permissions.userPermissions.has('ModifyAllData'))
    return { ...user, permissions: everything };
  const objects = [...store.model.objects.keys()].map((key): [string, ObjectAccess] => {
    const { viewAll = false, modifyAll = false } = user.permissions.objects.get(key) ?? {};
    return [key, { read: true, create: true, edit: true, delete: true, viewAll, modifyAll }];
  });
  const { fields, recordTypes } = everything;
  return { ...user, permissions: { ...user.permissions, objects: new Map(objects), fields, recordTypes } };
}

/** Once closed, the org refuses, so that a late write cannot land in another request's transaction. */
function openOrg(running: Session): { org: StandInOrg; close(): void } {
  let isOpen = true;
  const session = (): Session => {
    if (!isOpen) throw new Error('The action has already returned');
    return running;
  };
  const objectNamed = (name = ''): SObject => {
    const object = visibleObject(running, name);
    if (!object) throw saveError('INVALID_TYPE', `sObject type '${name}' is not supported.`);
    return object;
  };
  const target = (id: string): [SObject, string] => [objectNamed(running.store.objectOf(id)?.name), parseId(id) ?? id];
  const org: StandInOrg = {
    user: { id: running.user.id, name: running.user.name },
    query: <Result>(soql: string, binds = {}) => printAll(executeQuery(session(), bind(soql, binds))) as Result[],
    create: (object, values) => createRecord(session(), objectNamed(object), values),
    update: (id, values) => updateRecord(session(), ...target(id), values),
    delete: (id) => deleteRecord(session(), ...target(id)),
    sendEmail: (email) => sendEmail(session(), email),
  };
  const close = (): void => {
    isOpen = false;
  };
  return { org, close };
}

const PRINTER: Printer = { version: '67.0', nested: printAll };

function printAll(result: ResultSet): unknown[] {
  return Array.from({ length: result.length }, (_, index) => result.record(index, PRINTER));
}

function bind(soql: string, binds: Record<string, Value | Value[]>): string {
  const literal = (value: Value): string =>
    typeof value === 'string'
      ? `'${value.replace(/['\\]/g, '\\$&').replaceAll('\n', '\\n').replaceAll('\r', '\\r')}'`
      : `${value}`;
  return soql.replace(/'(?:[^'\\]|\\.)*'|:([A-Za-z]\w*)/g, (found, name?: string) => {
    if (!name) return found;
    const value = binds[name] ?? null;
    return Array.isArray(value) ? `(${value.map(literal).join(', ')})` : literal(value);
  });
}
