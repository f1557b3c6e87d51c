import type { Field, FieldAccess, ObjectAccess, OrgUser, SObject } from './model.ts';

/** What a user may do with an object: their permissions, within what the object allows at all. */
export function objectAccess(user: OrgUser, object: SObject): ObjectAccess {
  const { objects, userPermissions } = user.permissions;
  const granted = objects.get(object.name.toLowerCase());
  const modifyAll = userPermissions.has('ModifyAllData') || granted?.modifyAll === true;
  const viewAll = modifyAll || userPermissions.has('ViewAllData') || granted?.viewAll === true;
  return {
    read: viewAll || granted?.read === true,
    create: object.createable && (userPermissions.has('ModifyAllData') || granted?.create === true),
    edit: object.updateable && (modifyAll || granted?.edit === true),
    delete: object.deletable && (modifyAll || granted?.delete === true),
    viewAll,
    modifyAll,
  };
}

const OPEN: FieldAccess = { read: true, edit: true };
const HIDDEN: FieldAccess = { read: false, edit: false };

/** Field-level security alone. Writing also takes access to the object, and a `createable` or `updateable` field. */
export function fieldAccess(user: OrgUser, field: Field): FieldAccess {
  if (!field.permissionable) return OPEN;
  return user.permissions.fields.get(`${field.object}.${field.name}`.toLowerCase()) ?? HIDDEN;
}
