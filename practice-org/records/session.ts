import { fieldAccess, objectAccess } from '../schema/access.ts';
import type { Field, OrgUser, SObject } from '../schema/model.ts';
import type { Store } from './store.ts';

/** A user at work in the org. Every query and save takes one, and is held to that user's access. */
export interface Session {
  store: Store;
  user: OrgUser;
  /** The request's headers, by lower-case name, for the steps of a save that they steer. */
  headers?: Readonly<Record<string, string | undefined>>;
  /** Set by the `row-lock` fault: every save fails as if another transaction held the record. */
  rowsLocked?: boolean;
}

/** The object, if it exists and the user may read it. */
export function visibleObject({ store, user }: Session, name: string): SObject | undefined {
  const object = store.object(name);
  return object && objectAccess(user, object).read ? object : undefined;
}

/** The field, if it exists and the user may read it. */
export function visibleField({ user }: Session, object: SObject, name: string): Field | undefined {
  const field = object.fields.get(name.toLowerCase());
  return field && fieldAccess(user, field).read ? field : undefined;
}

export function visibleFields({ user }: Session, object: SObject): Field[] {
  return [...object.fields.values()].filter((field) => fieldAccess(user, field).read);
}

/** The reference field behind a relationship name, if the user may read it. */
export function visibleParent({ user }: Session, object: SObject, relationship: string): Field | undefined {
  const field = object.parents.get(relationship.toLowerCase());
  return field && fieldAccess(user, field).read ? field : undefined;
}
