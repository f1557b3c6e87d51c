import type { FieldAccess, ObjectAccess, Permissions, SObject, UserKey, Values } from '../schema/model.ts';
import { SETUP_OBJECTS, USER_PERMISSIONS } from '../schema/standard/setup.ts';
import type { Project } from './project.ts';
import type { Xml } from './xml.ts';

export interface PermissionSet {
  id: string;
  name: string;
  permissions: Permissions;
}

const READ: ObjectAccess = { read: true, create: false, edit: false, delete: false, viewAll: false, modifyAll: false };
const READ_ALL: ObjectAccess = { ...READ, viewAll: true };
const WRITE: ObjectAccess = { ...READ, create: true, edit: true, delete: true };

const EVERYONE_MAY = ['ApiEnabled', 'RunReports', 'ViewSetup'];
const WORKERS_MAY = [...EVERYONE_MAY, 'EditEvent', 'EditTask', 'EmailSingle', 'RunFlow'];
const WORKERS_WRITE = ['Task', 'Event', 'EmailMessage', 'FeedItem'];

/** Objects that have no permissions of their own, and the object that each follows. */
const FOLLOWERS: Record<string, string> = {
  opportunitylineitem: 'opportunity',
  opportunitycontactrole: 'opportunity',
  pricebookentry: 'pricebook2',
  campaignmember: 'campaign',
  campaignmemberstatus: 'campaign',
};

function noPermissions(): Permissions {
  return {
    objects: new Map(),
    fields: new Map(),
    userPermissions: new Set(),
    customPermissions: new Set(),
    classes: new Set(),
    recordTypes: new Set(),
  };
}

/** The `Permissions…` checkboxes of a Profile or PermissionSet row. */
export function permissionColumns({ userPermissions }: Permissions): Values {
  return Object.fromEntries(USER_PERMISSIONS.map((name) => [`Permissions${name}`, userPermissions.has(name)]));
}

export async function loadPermissionSets(project: Project): Promise<PermissionSet[]> {
  const sets: PermissionSet[] = [];
  await project.source.each('permissionset', ({ name, xml }) => {
    const permissions = readPermissions(xml);
    const row = { Name: name, Label: xml.text('label') ?? name, Description: xml.text('description') ?? null };
    sets.push({
      name,
      permissions,
      id: project.seed('PermissionSet', { ...row, ...permissionColumns(permissions) }).Id,
    });
  });
  return sets;
}

function readPermissions(xml: Xml): Permissions {
  const granted = (list: string, name: string, flag = 'enabled'): string[] =>
    xml.all(list).flatMap((entry) => (entry.flag(flag) ? entry.need(name) : []));
  const lower = (name: string): string => name.toLowerCase();
  const objects = xml.all('objectPermissions').map((entry): [string, ObjectAccess] => [
    lower(entry.need('object')),
    {
      read: entry.flag('allowRead'),
      create: entry.flag('allowCreate'),
      edit: entry.flag('allowEdit'),
      delete: entry.flag('allowDelete'),
      viewAll: entry.flag('viewAllRecords'),
      modifyAll: entry.flag('modifyAllRecords'),
    },
  ]);
  const fields = xml.all('fieldPermissions').flatMap((entry) => {
    const key = lower(entry.need('field'));
    const keys = key.startsWith('activity.') ? ['task', 'event'].map((each) => key.replace('activity', each)) : [key];
    return keys.map((each): [string, FieldAccess] => [
      each,
      { read: entry.flag('readable'), edit: entry.flag('editable') },
    ]);
  });
  return {
    objects: new Map(objects),
    fields: new Map(fields),
    userPermissions: new Set(granted('userPermissions', 'name')),
    customPermissions: new Set(granted('customPermissions', 'name')),
    classes: new Set(granted('classAccesses', 'apexClass').map(lower)),
    recordTypes: new Set(granted('recordTypeVisibilities', 'recordType', 'visible').map(lower)),
  };
}

/** What a user has before any permission set. Standard fields are open to all, as they are in a new org. */
export function profilePermissions(project: Project, user: UserKey): Permissions {
  const isWorker = user === 'rep' || user === 'support';
  const profile = noPermissions();
  profile.userPermissions = new Set(isWorker ? WORKERS_MAY : user === 'admin' ? USER_PERMISSIONS : EVERYONE_MAY);
  for (const [key, object] of project.objects) {
    const access = profileAccess(object, user);
    if (access) profile.objects.set(key, access);
    for (const [name, field] of object.fields) {
      if (!(isWorker && field.custom)) profile.fields.set(`${key}.${name}`, { read: true, edit: user !== 'viewer' });
    }
    for (const type of isWorker ? [] : object.recordTypes) {
      profile.recordTypes.add(`${key}.${type.developerName.toLowerCase()}`);
    }
  }
  return profile;
}

function profileAccess(object: SObject, user: UserKey): ObjectAccess | undefined {
  if (object.name in SETUP_OBJECTS) return READ;
  if (user === 'viewer') return READ_ALL;
  return WORKERS_WRITE.includes(object.name) ? WRITE : undefined;
}

/** Permissions only ever add up. */
export function sumPermissions(parts: Permissions[]): Permissions {
  const sum = noPermissions();
  for (const part of parts) {
    for (const [key, access] of part.objects) sum.objects.set(key, either(access, sum.objects.get(key)));
    for (const [key, access] of part.fields) sum.fields.set(key, either(access, sum.fields.get(key)));
    for (const list of ['userPermissions', 'customPermissions', 'classes', 'recordTypes'] as const) {
      for (const name of part[list]) sum[list].add(name);
    }
  }
  for (const [follower, leader] of Object.entries(FOLLOWERS)) {
    const access = sum.objects.get(leader);
    if (access) sum.objects.set(follower, { ...access, create: access.edit, delete: access.edit });
  }
  return sum;
}

function either<Access extends ObjectAccess | FieldAccess>(first: Access, second?: Access): Access {
  const held = Object.entries(second ?? {}).filter(([, isHeld]) => isHeld);
  return { ...first, ...Object.fromEntries(held) };
}
