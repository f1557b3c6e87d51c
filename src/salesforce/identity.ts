import type { JsonObject } from '../core/json.ts';
import type { OrgClient } from './client.ts';
import { isLoopback } from './http.ts';
import {
  type Memberships,
  OrgError,
  type OrgReader,
  type OrgRecord,
  type OrgUser,
  type RequestObserver,
} from './org.ts';
import { queriesOf } from './queries.ts';
import { queryAllPages } from './records.ts';
import { quote } from './soql/literals.ts';

interface UserInfo {
  user_id: string;
  organization_id: string;
  preferred_username: string;
  name: string;
  email: string;
  locale: string;
  language: string;
  zoneinfo: string;
}

type Queries = Pick<OrgReader, 'query' | 'queryMore'>;

const PERMISSIONS = 'SELECT PermissionsCustomizeApplication, PermissionsViewAllData FROM UserPermissionAccess';
const ORGANIZATION = 'SELECT Name, IsSandbox FROM Organization';

/** Orgs hide some setup objects from ordinary users. What cannot be read grants nothing. */
async function visibleRows(org: Queries, soql: string): Promise<OrgRecord[]> {
  try {
    return await queryAllPages(org, soql);
  } catch (error) {
    if (error instanceof OrgError && error.problem.code === 'INVALID_TYPE') return [];
    throw error;
  }
}

/** Who the token belongs to. What is `known` of their org is not asked for again. */
export async function loadUser(client: OrgClient, known?: OrgUser, observe?: RequestObserver): Promise<OrgUser> {
  const org = queriesOf(client, observe);
  const [info, [permissions], [organization]] = await Promise.all([
    client.read<UserInfo>({ path: '/services/oauth2/userinfo' }, observe),
    visibleRows(org, PERMISSIONS),
    known ? [] : visibleRows(org, ORGANIZATION),
  ]);
  return {
    id: info.user_id,
    username: info.preferred_username,
    name: info.name,
    email: info.email,
    locale: info.locale,
    language: info.language,
    timeZone: info.zoneinfo,
    admin: permissions?.PermissionsCustomizeApplication === true,
    viewAllData: permissions?.PermissionsViewAllData === true,
    org: known?.org ?? orgOf(client.address, info.organization_id, organization),
  };
}

function orgOf(address: URL, id: string, organization: OrgRecord | undefined): OrgUser['org'] {
  const sandbox = organization?.IsSandbox ?? address.hostname.endsWith('.sandbox.my.salesforce.com');
  const hosted = sandbox === true ? 'sandbox' : 'production';
  const name = String(organization?.Name ?? address.host);
  return { id, name, url: address.origin, environment: isLoopback(address) ? 'practice' : hosted };
}

/** Whether the user has any one of the wanted groups and permission sets. */
export function isMember(held: Memberships, wanted: Memberships): boolean {
  return (['permissionSets', 'groups'] as const).some((list) =>
    wanted[list].some((name) => held[list].some((other) => other.toLowerCase() === name.toLowerCase())),
  );
}

/** Of any user, as far as the reader can see them. */
export async function loadMemberships(org: Queries, userId: string): Promise<Memberships> {
  const soql = `SELECT PermissionSet.Name FROM PermissionSetAssignment WHERE AssigneeId = ${quote(userId)}`;
  const [assignments, groups] = await Promise.all([visibleRows(org, soql), groupsOf(org, userId)]);
  return {
    permissionSets: assignments.flatMap((row) => nameIn(row.PermissionSet as JsonObject | null, 'Name')),
    groups,
  };
}

/** Climbs from the user through groups within groups, one query a level. */
async function groupsOf(org: Queries, userId: string): Promise<string[]> {
  const found = new Map<string, string[]>();
  for (let members = [userId]; members.length > 0; ) {
    const soql = `SELECT GroupId, Group.DeveloperName FROM GroupMember WHERE UserOrGroupId IN (${members.map(quote).join(',')})`;
    const rows = (await visibleRows(org, soql)).filter((row) => !found.has(String(row.GroupId)));
    for (const row of rows) found.set(String(row.GroupId), nameIn(row.Group as JsonObject | null, 'DeveloperName'));
    members = rows.map((row) => String(row.GroupId));
  }
  return [...found.values()].flat();
}

function nameIn(parent: JsonObject | null, field: string): string[] {
  const name = parent?.[field];
  return typeof name === 'string' ? [name] : [];
}
