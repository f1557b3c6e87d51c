/**
 * The parts of a loaded org. They are built once per project and shared, so treat them as read-only.
 * Salesforce ignores case in names, so every map here is keyed by the lower-case name.
 */

/** Dates are `2027-01-02` and date-times `2027-01-02T10:00:00.000+0000`, as the API prints them. Ids have 18 characters. */
export type Value = string | number | boolean | null;

/** Field values by API name, in the schema's own casing. */
export type Values = Record<string, Value>;

export type FieldType =
  | 'id'
  | 'reference'
  | 'string'
  | 'textarea'
  | 'email'
  | 'phone'
  | 'url'
  | 'encryptedstring'
  | 'picklist'
  | 'multipicklist'
  | 'combobox'
  | 'boolean'
  | 'int'
  | 'double'
  | 'currency'
  | 'percent'
  | 'date'
  | 'datetime'
  | 'time'
  | 'base64'
  | 'address'
  | 'location';

export interface PicklistValue {
  value: string;
  label: string;
  active: boolean;
  /** On a dependent picklist, the controlling values that allow this one; `'true'` and `'false'` for a checkbox. */
  validFor?: string[];
  /** Other fields that choosing this value sets, such as `IsClosed`, `IsWon` and `Probability` for a stage. */
  implies?: Values;
}

/** What a formula may look at while it runs. */
export interface FormulaScope {
  /** A field of the record, or of a parent (`Account.Owner.Name`); null when a parent on the way is missing. */
  read(path: string): Value;
  /** The record's own field before this save. Absent on a new record and outside a save. */
  prior?: (field: string) => Value;
  isNew?: boolean;
  user: OrgUser;
  /** A field of the running user's User record, for `$User`. */
  readUser(field: string): Value;
}

export interface Formula {
  source: string;
  /** A run-time fault, such as dividing by zero, gives null. */
  evaluate(scope: FormulaScope): Value;
}

export interface RollUp {
  operation: 'count' | 'sum' | 'min' | 'max';
  childObject: string;
  /** The child's field that points at the parent. */
  foreignKey: string;
  /** The child's field to summarize; absent for `count`. */
  field?: string;
  /** Whether a child counts, given a reader of its fields. */
  includes(read: (field: string) => Value): boolean;
}

export interface Field {
  /** The API name of the object that has this field. */
  object: string;
  name: string;
  label: string;
  type: FieldType;
  custom: boolean;
  length: number;
  precision: number;
  scale: number;
  nillable: boolean;
  defaultedOnCreate: boolean;
  /** What the schema allows anyone; `fieldAccess` narrows it for a user. */
  createable: boolean;
  updateable: boolean;
  filterable: boolean;
  sortable: boolean;
  groupable: boolean;
  unique: boolean;
  caseSensitive: boolean;
  externalId: boolean;
  idLookup: boolean;
  nameField: boolean;
  /** Whether field-level security applies. If not, the field is as visible as its object. */
  permissionable: boolean;
  inlineHelpText?: string;
  /** The address, location or name that this field is a part of. */
  compoundFieldName?: string;

  /** Empty unless `type` is `reference`; several for a polymorphic field. May name objects that this org lacks. */
  referenceTo: string[];
  relationshipName?: string;
  childRelationshipName?: string;
  /** What deleting the parent does to this record. Absent means the field is cleared. */
  onParentDelete?: 'cascade' | 'restrict';
  masterDetail?: boolean;

  picklistValues: PicklistValue[];
  restrictedPicklist: boolean;
  controllerName?: string;

  /** Filled in when a new record leaves the field out. Covers checkboxes and default picklist values. */
  defaultValue?: Value;
  defaultFormula?: Formula;
  /** Computed from the record: formula fields, and standard ones such as `Contact.Name`. Never stored by a client. */
  formula?: Formula;
  rollUp?: RollUp;
  /** Gives the value for the nth record created, counting from 1. */
  autoNumber?: (serial: number, now: Date) => string;
}

interface ChildRelationship {
  childObject: string;
  /** The child's field that points here. */
  field: Field;
  /** Absent when the relationship cannot be used in a subquery. */
  name?: string;
}

export interface RecordType {
  id: string;
  developerName: string;
  label: string;
  active: boolean;
  /** By lower-case field name. A picklist that is not listed offers all its values. */
  picklists: Map<string, { values: string[]; defaultValue?: string }>;
}

/** Only active rules are loaded. A save fails when `formula` gives true. */
interface ValidationRule {
  name: string;
  formula: Formula;
  message: string;
  /** The field that the error is shown on. */
  field?: string;
}

/** What users may do with records that they do not own. */
export type SharingModel = 'Private' | 'Read' | 'ReadWrite' | 'ControlledByParent';

export interface SObject {
  name: string;
  label: string;
  labelPlural: string;
  keyPrefix: string;
  custom: boolean;
  /** What the schema allows anyone; `objectAccess` narrows it for a user. */
  createable: boolean;
  updateable: boolean;
  deletable: boolean;
  searchable: boolean;
  /** Whether tasks and events may be related to it. */
  activities: boolean;
  /** Whether its records have a Chatter feed. */
  feedEnabled: boolean;
  sharing: SharingModel;
  /** Under `ControlledByParent`, the fields whose records decide access. With all of them empty, the owner decides. */
  sharingParents: string[];
  /** In describe order. */
  fields: Map<string, Field>;
  /** The reference fields, by lower-case relationship name. */
  parents: Map<string, Field>;
  children: ChildRelationship[];
  recordTypes: RecordType[];
  validationRules: ValidationRule[];
}

export interface ObjectAccess {
  read: boolean;
  create: boolean;
  edit: boolean;
  delete: boolean;
  viewAll: boolean;
  modifyAll: boolean;
}

export interface FieldAccess {
  read: boolean;
  edit: boolean;
}

/** A permission set, or the sum of all that a user holds. Ask through schema/access.ts, which knows the implied ones. */
export interface Permissions {
  objects: Map<string, ObjectAccess>;
  /** By lower-case `object.field`. */
  fields: Map<string, FieldAccess>;
  /** Such as `ModifyAllData`, `ViewAllData`, `CustomizeApplication`, `RunReports`, `EmailSingle`. */
  userPermissions: Set<string>;
  customPermissions: Set<string>;
  /** Lower-case names of Apex classes. */
  classes: Set<string>;
  /** Lower-case `object.developerName`. */
  recordTypes: Set<string>;
}

export type UserKey = 'admin' | 'rep' | 'support' | 'viewer';

export interface OrgUser {
  key: UserKey;
  id: string;
  username: string;
  name: string;
  email: string;
  timeZone: string;
  locale: string;
  language: string;
  profileName: string;
  permissions: Permissions;
  /** The public groups and queues that the user is in. A queue's members own what the queue owns. */
  groupIds: Set<string>;
  /** The record type that a new record gets, by lower-case object name. */
  defaultRecordTypes: Map<string, RecordType>;
}

export interface Group {
  id: string;
  developerName: string;
  label: string;
  type: 'Regular' | 'Queue';
  /** The objects whose records a queue may own. */
  objects: string[];
}

/**
 * A record that exists from the start. Its id is given and its references are already ids, possibly of later seeds.
 * The org adds defaults, auto-numbers, implied values and audit fields where `values` leaves them out, with
 * `admin` as owner and creator. Seeds are not held to validation rules, and may set read-only fields.
 */
export interface Seed {
  object: string;
  values: Values & { Id: string };
}

export interface Skipped {
  /** Relative to the project's folder. */
  file: string;
  reason: string;
}
