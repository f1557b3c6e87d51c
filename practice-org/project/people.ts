/** The four users, with their profiles, groups and queues. */
import type { Group, OrgUser, Permissions, RecordType, UserKey } from '../schema/model.ts';
import {
  loadPermissionSets,
  type PermissionSet,
  permissionColumns,
  profilePermissions,
  sumPermissions,
} from './permissions.ts';
import type { Project } from './project.ts';
import { SETTINGS_FILE, type Settings, type UserSettings } from './settings.ts';
import { ProjectError } from './source.ts';

const PROFILE_NAMES: Record<UserKey, string> = {
  admin: 'System Administrator',
  rep: 'Sales User',
  support: 'Support User',
  viewer: 'Read Only',
};

export const DEFAULT_TIME_ZONE = 'GMT';

/** A group, and the developer names and usernames that its file lists as members. */
type Roster = Group & { members: string[] };

export async function loadPeople(
  project: Project,
  settings: Settings,
): Promise<{ users: Record<UserKey, OrgUser>; groups: Group[] }> {
  const sets = await loadPermissionSets(project);
  const groups = await loadGroups(project);
  const load = (key: UserKey): OrgUser => {
    const given = settings.users?.[key] ?? {};
    const held = given.permissionSets?.map((name) => named(sets, (set) => set.name, name, 'permission set'));
    const user = addUser(project, key, given, key === 'viewer' ? [] : (held ?? sets));
    const joined = given.groups?.map((name) => named(groups, (group) => group.developerName, name, 'group or queue'));
    joinGroups(project, user, groups, joined ?? []);
    return user;
  };
  return {
    groups,
    users: { admin: load('admin'), rep: load('rep'), support: load('support'), viewer: load('viewer') },
  };
}

function named<T>(items: T[], nameOf: (item: T) => string, name: string, kind: string): T {
  const found = items.find((item) => nameOf(item).toLowerCase() === name.toLowerCase());
  if (!found) throw new ProjectError(SETTINGS_FILE, `the project has no ${kind} named ${name}`);
  return found;
}

async function loadGroups(project: Project): Promise<Roster[]> {
  const groups: Roster[] = [];
  for (const type of ['Regular', 'Queue'] as const) {
    await project.source.each(type === 'Queue' ? 'queue' : 'group', ({ name, xml }) => {
      const label = xml.text('name') ?? name;
      const row = { Name: label, DeveloperName: name, Type: type, Email: xml.text('email') ?? null };
      const { Id } = project.seed('Group', row, name);
      const objects = xml.all('queueSobject').map((entry) => entry.need('sobjectType'));
      for (const SobjectType of objects) project.seed('QueueSobject', { QueueId: Id, SobjectType });

      const listed = xml.child('queueMembers');
      const members = [...listed.child('publicGroups').texts('publicGroup'), ...listed.child('users').texts('user')];
      for (const inner of groups.filter((group) => members.includes(group.developerName))) {
        project.seed('GroupMember', { GroupId: Id, UserOrGroupId: inner.id });
      }
      groups.push({ id: Id, developerName: name, label, type, objects, members });
    });
  }
  return groups;
}

/** Public groups come before queues, so one pass finds the queues that a user is in through a group. */
function joinGroups(project: Project, user: OrgUser, groups: Roster[], joined: Roster[]): void {
  const within = new Set<string>();
  for (const group of groups) {
    const isDirect = joined.includes(group) || group.members.includes(user.username);
    if (isDirect) project.seed('GroupMember', { GroupId: group.id, UserOrGroupId: user.id });
    if (isDirect || group.members.some((member) => within.has(member))) {
      within.add(group.developerName);
      user.groupIds.add(group.id);
    }
  }
}

function addUser(project: Project, key: UserKey, given: UserSettings, sets: PermissionSet[]): OrgUser {
  const { firstName = 'Practice', lastName = key.charAt(0).toUpperCase() + key.slice(1) } = given;
  const { timeZone = DEFAULT_TIME_ZONE, locale = 'en_US' } = given;
  const [username, profileName, language] = [`${key}@practice.example`, PROFILE_NAMES[key], 'en_US'];
  const profile = profilePermissions(project, key);
  const row = {
    Username: username,
    Email: username,
    Alias: key,
    FirstName: firstName,
    LastName: lastName,
    Title: given.title ?? null,
    CompanyName: project.source.name,
    IsActive: true,
    TimeZoneSidKey: timeZone,
    LocaleSidKey: locale,
    LanguageLocaleKey: language,
    EmailEncodingKey: 'UTF-8',
    ProfileId: project.seed('Profile', { Name: profileName, ...permissionColumns(profile) }).Id,
  };
  const { Id: id } = project.seed('User', row, key);
  project.references.set(username, id);
  for (const set of sets) project.seed('PermissionSetAssignment', { AssigneeId: id, PermissionSetId: set.id });

  const permissions = sumPermissions([profile, ...sets.map((set) => set.permissions)]);
  for (const field of given.hiddenFields ?? []) hideField(project, permissions, field);
  const identity = { key, id, username, email: username, name: `${firstName} ${lastName}`, profileName };
  const defaultRecordTypes = firstRecordTypes(project, permissions);
  return { ...identity, timeZone, locale, language, permissions, defaultRecordTypes, groupIds: new Set() };
}

function hideField(project: Project, permissions: Permissions, name: string): void {
  const [object = '', field = ''] = name.toLowerCase().split('.');
  if (!project.objects.get(object)?.fields.get(field)?.permissionable) {
    throw new ProjectError(SETTINGS_FILE, `${name} is not a field that can be hidden; write it as Object.Field`);
  }
  permissions.fields.delete(`${object}.${field}`);
}

/** A profile would name the default record type. Here it is the first one that the user may use. */
function firstRecordTypes(project: Project, permissions: Permissions): Map<string, RecordType> {
  const defaults = new Map<string, RecordType>();
  for (const [key, object] of project.objects) {
    const first = object.recordTypes.find(
      (type) => type.active && permissions.recordTypes.has(`${key}.${type.developerName.toLowerCase()}`),
    );
    if (first) defaults.set(key, first);
  }
  return defaults;
}
