import type { Problem } from '../../core/errors.ts';
import type { StoredStep } from '../plans/steps.ts';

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
 * A step's outcome as a narrowed agent may learn it. Salesforce's message can quote any record that the user sees, and a
 * trigger's can quote anything. Apex and Flows are beyond access in any case.
 */
export function withoutOrgWords(stored: StoredStep): StoredStep {
  const { step, outcome } = stored;
  if (!outcome || (step.transport === 'action' && step.executor === 'custom')) return stored;
  if (outcome.state !== 'done') return { ...stored, outcome: { ...outcome, problem: censored(outcome.problem) } };
  const rows = outcome.rows.map((row) => (row.problem ? { ...row, problem: censored(row.problem) } : row));
  return { ...stored, outcome: { ...outcome, rows } };
}

function censored(problem: Problem): Problem {
  const { code, message } = problem;
  const isOurs = code !== code.toUpperCase();
  if (isOurs) return problem;
  // Further errors of the same row follow the first, each after its code.
  if (PLAIN.has(code)) return { ...problem, message: message.replace(/; [A-Z_]+: .*/s, '') };
  return { ...problem, message: "Salesforce's message is kept from this agent, since it may quote closed data." };
}
