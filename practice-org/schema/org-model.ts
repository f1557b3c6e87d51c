import type { Automation } from './automation.ts';
import type { Group, OrgUser, Seed, Skipped, SObject, UserKey } from './model.ts';

/** All that `loadProject` reads from a project. */
export interface OrgModel extends Automation {
  orgId: string;
  name: string;
  objects: Map<string, SObject>;
  users: Record<UserKey, OrgUser>;
  groups: Group[];
  /**
   * Setup rows first (Organization, User, Profile, Group, RecordType, PermissionSet and so on), then the data plan.
   * UserPermissionAccess and UserRecordAccess have no seeds: their rows depend on who asks.
   */
  seeds: Seed[];
  /** The ids that data files refer to as `@name`. */
  references: ReadonlyMap<string, string>;
  skipped: Skipped[];
}
