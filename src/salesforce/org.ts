import type { OrgRequest } from '../core/call.ts';
import type { Environment } from '../core/card.ts';
import { type Problem, ReinsError } from '../core/errors.ts';
import type { Json, JsonObject } from '../core/json.ts';

export interface OrgUser {
  id: string;
  username: string;
  name: string;
  email: string;
  locale: string;
  language: string;
  timeZone: string;
  /** Has Customize Application. */
  admin: boolean;
  viewAllData: boolean;
  org: { id: string; name: string; url: string; environment: Environment };
}

/** API names. Groups include those reached through other groups. */
export interface Memberships {
  permissionSets: string[];
  groups: string[];
}

export interface FieldDescribe {
  name: string;
  label: string;
  type: string;
  length: number;
  precision: number;
  scale: number;
  nillable: boolean;
  defaultedOnCreate: boolean;
  defaultValueFormula?: string | null;
  createable: boolean;
  updateable: boolean;
  filterable: boolean;
  sortable: boolean;
  groupable: boolean;
  calculated: boolean;
  autoNumber: boolean;
  unique: boolean;
  caseSensitive: boolean;
  externalId: boolean;
  idLookup: boolean;
  nameField: boolean;
  referenceTo: string[];
  relationshipName: string | null;
  restrictedPicklist: boolean;
  dependentPicklist: boolean;
  controllerName: string | null;
  compoundFieldName: string | null;
  /** Set by Reins, for a field that an agent's access masks. */
  masked?: boolean;
  inlineHelpText: string | null;
  picklistValues: { value: string; label: string; active: boolean; defaultValue: boolean; validFor: string | null }[];
}

export interface ObjectSummary {
  name: string;
  label: string;
  labelPlural: string;
  keyPrefix: string | null;
  custom: boolean;
  queryable: boolean;
  searchable: boolean;
  createable: boolean;
  updateable: boolean;
  deletable: boolean;
  undeletable: boolean;
}

export interface ObjectDescribe extends ObjectSummary {
  fields: FieldDescribe[];
  childRelationships: {
    childSObject: string;
    field: string;
    relationshipName: string | null;
    cascadeDelete: boolean;
  }[];
  recordTypeInfos: {
    recordTypeId: string;
    name: string;
    developerName: string;
    available: boolean;
    master: boolean;
    defaultRecordTypeMapping: boolean;
  }[];
}

/** A record as Salesforce returns it, with `attributes`, nested parents and child results. */
export type OrgRecord = JsonObject;

export interface QueryPage {
  totalSize: number;
  done: boolean;
  nextRecordsUrl?: string;
  records: OrgRecord[];
}

export interface SearchRequest {
  /** Plain words. The reader escapes them. */
  text: string;
  objects: { name: string; fields: string[]; where?: string }[];
  limit: number;
}

/**
 * One user's view of the org. It has no way to write. Every path to record data has a method of its own, so that a
 * policy can narrow a reader by wrapping it. Failures are thrown as `OrgError`.
 */
export interface OrgReader {
  /** Cached for a short time, as are the three below. */
  user(): Promise<OrgUser>;
  memberships(): Promise<Memberships>;
  listObjects(): Promise<ObjectSummary[]>;
  /** Takes the name in any letter case. An unknown or hidden object is refused with the nearest names. */
  describe(object: string): Promise<ObjectDescribe>;
  query(soql: string, options?: { includeDeleted?: boolean; batchSize?: number }): Promise<QueryPage>;
  /** The first page of each query, in as few requests as Salesforce allows. */
  queryEach(soqls: string[]): Promise<QueryPage[]>;
  queryMore(nextRecordsUrl: string): Promise<QueryPage>;
  search(request: SearchRequest): Promise<OrgRecord[]>;
  /** Any other GET, such as picklists, reports and action describes. `path` is relative to the API version's root. */
  get<T = Json>(path: string): Promise<T>;
}

export interface WriteRequest {
  method: 'POST' | 'PATCH' | 'PUT' | 'DELETE';
  /** Relative to the API version's root, unless it starts with `/services`. */
  path: string;
  headers?: Record<string, string>;
  /** Text and bytes go as they are, under the given content type; a function gets the token, for SOAP; all else is JSON. */
  body?: object | string | Uint8Array | ((token: string) => string);
}

/**
 * `answered` is a readable 2xx, whose rows may still have failed. `rejected` is known not to have been applied: a 3xx
 * or 4xx reply, or no connection. `unknown` is all else: a timeout, a reset, a 5xx, an unreadable reply.
 */
export type WriteReply =
  | { outcome: 'answered'; status: number; body: Json }
  | { outcome: 'rejected'; status: number; body: Json; problem: Problem }
  | { outcome: 'unknown'; problem: Problem };

export type RequestObserver = (request: OrgRequest) => void;

/** The org's rolling 24-hour allowance, which all its integrations share. */
export interface ApiUsage {
  used: number;
  limit: number;
}

/** A user's connection. Only the gate holds one; tools get its reader. */
export interface OrgConnection {
  /** Cheap: readers share the connection's caches. */
  reader(observe?: RequestObserver): OrgReader;
  /** Never throws, and never sends again what may have been applied. */
  send(request: WriteRequest, observe?: RequestObserver): Promise<WriteReply>;
  /** As of the org's last reply. */
  apiUsage(): ApiUsage | undefined;
}

/** Finds a user's own connection, and throws when they are not signed in. It never lends another's. */
export type Connections = (userId: string) => Promise<OrgConnection>;

/** The org refused a read, or could not be reached (status 0). */
export class OrgError extends ReinsError {
  readonly status: number;

  constructor(status: number, code: string, message: string, next?: string) {
    super('salesforce', code, message, next);
    this.status = status;
  }
}

/** Whether the org is merely out of reach, which says nothing about what the user may do. */
export function isOutage(error: unknown): boolean {
  if (!(error instanceof OrgError)) return false;
  return (
    error.status === 0 || error.status === 401 || error.status >= 500 || error.problem.code === 'REQUEST_LIMIT_EXCEEDED'
  );
}

/** For the `catch` of a read that one can do without. An outage, or a fault of our own, is still thrown. */
export function undefinedIfRefused(error: unknown): undefined {
  if (!(error instanceof ReinsError) || isOutage(error)) throw error;
}
