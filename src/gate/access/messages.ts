import type { Problem } from '../../core/errors.ts';

/** Codes whose message is fixed, or repeats only what was sent. */
const PLAIN = new Set([
  'ALL_OR_NONE_OPERATION_ROLLED_BACK',
  'DUPLICATES_DETECTED',
  'ENTITY_IS_DELETED',
  'ENTITY_IS_LOCKED',
  'INSUFFICIENT_ACCESS_OR_READONLY',
  'INVALID_FIELD_FOR_INSERT_UPDATE',
  'INVALID_OR_NULL_FOR_RESTRICTED_PICKLIST',
  'INVALID_SESSION_ID',
  'MALFORMED_ID',
  'REQUEST_LIMIT_EXCEEDED',
  'REQUIRED_FIELD_MISSING',
  'STRING_TOO_LONG',
]);

/**
 * A problem as the model of a narrowed agent may read it. Salesforce's message can quote any record that the user sees,
 * and a trigger's can quote anything. Codes of Reins's own are in lower case.
 */
export function withoutOrgWords(problem: Problem): Problem {
  const { code, message } = problem;
  if (code !== code.toUpperCase()) return problem;
  // Further errors of the same row follow the first, each after its code.
  if (PLAIN.has(code)) return { ...problem, message: message.replace(/; [A-Z_]+: .*/s, '') };
  return { ...problem, message: "Salesforce's message is shown only to the user, since it may quote closed data." };
}
