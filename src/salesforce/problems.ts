import type { Problem } from '../core/errors.ts';
import { isObject, type Json } from '../core/json.ts';
import { OrgError } from './org.ts';

const MAX_MESSAGE = 1500;

const SIGN_IN = 'Sign in to Salesforce again.';
const NO_ACCESS = 'This user lacks that access in Salesforce. Tell them; trying again will not help.';
const FIX_VALUE = 'Correct the value and try again.';
const NO_API = 'Ask a Salesforce admin to give this user the API Enabled permission.';
const NARROW = 'Narrow the query with a more selective filter.';
const ORG_CODE = 'Automation in the org may have refused it. Tell the user what it said.';

const NEXT_BY_CODE: Record<string, string> = {
  INVALID_SESSION_ID: SIGN_IN,
  invalid_grant: SIGN_IN,
  API_DISABLED_FOR_ORG: NO_API,
  API_CURRENTLY_DISABLED: NO_API,
  REQUEST_LIMIT_EXCEEDED: "The org's API allowance is used up for now. Wait, or tell a Salesforce admin.",
  INSUFFICIENT_ACCESS: NO_ACCESS,
  INSUFFICIENT_ACCESS_OR_READONLY: NO_ACCESS,
  INSUFFICIENT_ACCESS_ON_CROSS_REFERENCE_ENTITY: NO_ACCESS,
  INVALID_FIELD: 'Check the field against the object: it is misspelt, hidden from this user, or of another type.',
  INVALID_TYPE: "Check the object's API name: it is misspelt, or hidden from this user.",
  NOT_FOUND: 'Check the name or id: it does not exist, or is hidden from this user.',
  ENTITY_IS_DELETED: 'The record is already deleted.',
  ENTITY_IS_LOCKED: 'The record is locked, usually by an approval process. Wait until that ends.',
  MALFORMED_QUERY: 'Correct the SOQL and try again.',
  MALFORMED_ID: 'Use the id of an existing record of the right object.',
  QUERY_TIMEOUT: NARROW,
  OPERATION_TOO_LARGE: NARROW,
  INVALID_QUERY_LOCATOR: 'The cursor has expired. Run the query again.',
  INVALID_FIELD_FOR_INSERT_UPDATE: 'Leave that field out: this user cannot write it.',
  REQUIRED_FIELD_MISSING: 'Supply the missing fields and try again.',
  FIELD_CUSTOM_VALIDATION_EXCEPTION:
    'A validation rule refused it. Change the values to meet the rule, or ask the user.',
  STRING_TOO_LONG: FIX_VALUE,
  INVALID_OR_NULL_FOR_RESTRICTED_PICKLIST: "Use one of the picklist's values.",
  DUPLICATE_VALUE: 'Another record has that value. Use that record, or another value.',
  DUPLICATES_DETECTED: 'A duplicate rule found a similar record. Look for it before creating another.',
  MULTIPLE_CHOICES: 'Choose one of the records by its id.',
  UNABLE_TO_LOCK_ROW: 'Something else was changing the record, and nothing was saved. Try again shortly.',
  ALL_OR_NONE_OPERATION_ROLLED_BACK: 'Correct the row that failed; this one was undone with it.',
  CANNOT_INSERT_UPDATE_ACTIVATE_ENTITY: 'This user lacks the permission, or a trigger failed. Tell the user.',
  CANNOT_EXECUTE_FLOW_TRIGGER: ORG_CODE,
  UNKNOWN_EXCEPTION: ORG_CODE,
  APEX_ERROR: ORG_CODE,
};

function nextStep(code: string, status: number): string {
  if (Object.hasOwn(NEXT_BY_CODE, code)) return NEXT_BY_CODE[code] as string;
  if (status === 401) return SIGN_IN;
  if (status === 403) return NO_ACCESS;
  if (status >= 300 && status < 400) return "Check the org's address: Reins does not follow redirects.";
  if (status === 420 || status >= 500) return 'Salesforce is unavailable. Wait a little, then try again.';
  return 'Correct what the message names, or tell the user.';
}

const APEX_FRAME = /\(?\b(?:Class|Trigger)\.[\w.<>]{1,200}: line \d+, column \d+\)?|\bExternal entry point\b/g;

function withoutTraces(message: string): string {
  if (/<(!doctype|html|body)\b/i.test(message)) return 'Salesforce answered with a web page.';
  return message
    .slice(0, 10 * MAX_MESSAGE)
    .replace(APEX_FRAME, '')
    .replace(/^[\s\S]*?\^\nERROR at Row:\d+:Column:\d+\n/, '')
    .replace(/\s+/g, ' ')
    .trim();
}

interface Entry {
  code: string;
  message: string;
}

/** Salesforce has three spellings of an error, and nests them under `errors` for rows and actions. */
function entriesIn(body: Json | undefined): Entry[] {
  if (Array.isArray(body)) return body.flatMap(entriesIn);
  if (!isObject(body)) return [];
  const code = body.errorCode ?? body.statusCode ?? body.error;
  if (typeof code !== 'string') return entriesIn(body.errors);
  const said = withoutTraces(String(body.message ?? body.error_description ?? ''));
  const fields = Array.isArray(body.fields) && body.fields.length > 0 ? ` (fields: ${body.fields.join(', ')})` : '';
  return [{ code, message: (said || 'Salesforce gave no reason.') + fields }];
}

function problemOf(status: number, entries: Entry[], otherwise: Entry): Problem {
  // A row that was only rolled back with another is never the cause.
  const causes = entries.filter(({ code }) => code !== 'ALL_OR_NONE_OPERATION_ROLLED_BACK');
  const [first = otherwise, ...rest] = causes.length > 0 ? causes : entries;
  const all = [first.message, ...rest.map(({ code, message }) => `${code}: ${message}`)].join('; ');
  const message = all.length > MAX_MESSAGE ? `${all.slice(0, MAX_MESSAGE)}…` : all;
  return { code: first.code, layer: 'salesforce', message, next: nextStep(first.code, status) };
}

/** Reads the body of a reply, or of a Composite subrequest, that is no success. Text that is not JSON is never shown. */
export function problemFromOrg(status: number, body: Json | undefined): Problem {
  return problemOf(status, entriesIn(body), unexplained(status, body));
}

function unexplained(status: number, body: Json | undefined): Entry {
  if (status === 300 && Array.isArray(body)) {
    return { code: 'MULTIPLE_CHOICES', message: `${body.length} records have that key.` };
  }
  if (status === 401 || isBadToken(status, body)) {
    return { code: 'INVALID_SESSION_ID', message: 'Salesforce does not accept this sign-in.' };
  }
  return { code: `HTTP_${status}`, message: `Salesforce answered with status ${status} and no error of its own.` };
}

/** The identity resources report a dead token as 403 with one of these codes in plain text. */
export function isBadToken(status: number, body: Json | undefined): boolean {
  return status === 403 && (body === 'Bad_OAuth_Token' || body === 'Missing_OAuth_Token');
}

/** Reads the `errors` array of one row of a Collections, action or approval reply. */
export function problemFromRow(errors: Json | undefined): Problem {
  return problemOf(400, entriesIn(errors), {
    code: 'UNKNOWN_ERROR',
    message: 'Salesforce refused it without a reason.',
  });
}

export function orgError(status: number, body: Json | undefined): OrgError {
  const { code, message, next } = problemFromOrg(status, body);
  return new OrgError(status, code, message, next);
}
