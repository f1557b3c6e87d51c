import type { Call } from '../../core/call.ts';
import type { Card } from '../../core/card.ts';
import { describeProblem, type Problem } from '../../core/errors.ts';
import { inEnglish } from '../../core/phrase.ts';
import { changesRecords } from '../../core/plan.ts';
import { withoutOrgWords } from '../access/messages.ts';
import type { PlannedCall } from '../calls/stored-call.ts';
import type { StoredStep } from '../plans/steps.ts';

/** Rows, or action inputs, by what became of them. */
export type Totals = Record<'succeeded' | 'failed' | 'skipped' | 'unknown' | 'notSent', number>;

type Outcome = Pick<Call, 'status' | 'text' | 'error'>;

const VALIDATION = 'FIELD_CUSTOM_VALIDATION_EXCEPTION';
const JOB_FAILURES_SHOWN = 10;
const PAST = { create: 'created', update: 'updated', delete: 'deleted', undelete: 'restored' };

export function wordOutcome(call: PlannedCall, totals: Totals, stored: StoredStep[]): Outcome {
  const steps = call.plan.header.access ? stored.map(withoutOrgWords) : stored;
  const { succeeded, failed, skipped, unknown, notSent } = totals;
  const cause = firstProblem(steps, unknown > 0);
  if (call.category === 'read') return wordRead(steps, cause);
  const clean = failed + skipped + notSent === 0;
  const status = unknown > 0 ? 'unknown' : clean ? 'succeeded' : succeeded > 0 ? 'partial' : 'failed';
  // Only that server knows what it did before it reported a failure.
  const elsewhere = steps.some(({ step }) => step.transport === 'mcp');
  const headline = {
    succeeded: 'succeeded',
    partial: 'was applied only in part',
    failed: elsewhere ? 'failed' : 'failed, and nothing was changed',
    unknown: 'may or may not have been applied',
  }[status];
  const next = {
    unknown: `Do not retry. Ask the user to look ${elsewhere ? 'in the other system' : 'in Salesforce'} and settle this call.`,
    partial: 'Do not send the rows that succeeded again.',
    failed: cause?.next,
  };
  const error = status === 'succeeded' || !cause ? undefined : { ...forPerson(cause, stored), next: next[status] };
  const job = call.plan.header.lane !== undefined;
  const lines = [
    `Call ${call.id} ${headline}: ${inEnglish(call.plan.header.title)}.`,
    (job || status === 'partial' || (status === 'unknown' && succeeded > 0)) && countsText(totals),
    ...(job ? [] : steps.flatMap(successLines)),
    ...[...new Set(failureLines(steps))].slice(0, job ? JOB_FAILURES_SHOWN : undefined),
    call.card && leftOutText(call.card),
    error?.next && `Next: ${error.next}`,
  ];
  return { status, error, text: lines.filter(Boolean).join('\n') };
}

/** The model reads only a call's text, so its error can keep what a validation rule has to say to the person. */
function forPerson(cause: Problem, stored: StoredStep[]): Problem {
  return (cause.code === VALIDATION && firstProblem(stored, false)) || cause;
}

/** A read that got no answer has changed nothing, so it has simply failed. */
function wordRead(steps: StoredStep[], error: Problem | undefined): Outcome {
  if (error) return { status: 'failed', error, text: describeProblem(error) };
  return { status: 'succeeded', text: steps.flatMap(successLines).join('\n') || 'It returned nothing.' };
}

export function leftOutText({ counts, rejected, undoes }: Card): string {
  if (counts.unchanged + counts.rejected === 0) return '';
  const examples = rejected.slice(0, 3).map(({ line, reason }) => `\n${line ? `line ${line}: ` : ''}${reason}`);
  return `Unchanged: ${counts.unchanged}. ${undoes ? 'Left alone' : 'Rejected'}: ${counts.rejected}.${examples.join('')}`;
}

export function countsText({ notSent, ...totals }: Totals): string {
  const counts = Object.entries({ ...totals, 'not sent': notSent }).filter(([, count]) => count > 0);
  return `Rows: ${counts.map(([name, count]) => `${count} ${name}`).join(', ')}.`;
}

function firstProblem(steps: StoredStep[], unknownOnly: boolean): Problem | undefined {
  for (const { outcome } of steps) {
    if (!outcome || (unknownOnly && outcome.state !== 'unknown')) continue;
    const problem = outcome.state === 'done' ? outcome.rows.find((row) => row.problem)?.problem : outcome.problem;
    if (problem) return problem;
  }
  return undefined;
}

function successLines({ step, outcome }: StoredStep): string[] {
  const rows = outcome?.state === 'done' ? outcome.rows.filter((row) => row.outcome === 'succeeded') : [];
  if (!changesRecords(step)) return rows.flatMap(({ output }) => output || []);
  return rows.length > 0 ? [`${PAST[step.operation]} ${step.object}: ${rows.map(({ id }) => id).join(' ')}`] : [];
}

function failureLines(steps: StoredStep[]): string[] {
  const fact = ({ next, ...problem }: Problem): string => describeProblem(problem);
  let rowsBefore = 0;
  return steps.flatMap(({ step, outcome }) => {
    const rows = changesRecords(step) ? step.rows : [];
    const first = rowsBefore + 1;
    rowsBefore += rows.length;
    if (!outcome) return [];
    const target = step.transport === 'action' ? step.target : undefined;
    const line = (which: string | undefined, result: string, problem: Problem): string =>
      `${which ? `${which} ` : ''}${result}: ${fact(problem)}`;
    if (outcome.state !== 'done') return line(target, outcome.state.replace('-', ' '), outcome.problem);
    return outcome.rows.flatMap(({ outcome: result, problem }, index) => {
      if (!problem) return [];
      const row = rows[index];
      const which = row && (row.line ? `line ${row.line}` : (row.id ?? `row ${first + index}`));
      return line(which ?? target, result, problem);
    });
  });
}
