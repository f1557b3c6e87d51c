import type { Transaction } from '../../store/transaction.ts';
import { giveBack } from '../budgets/charges.ts';
import { moveCall, type PlannedCall, updateCall } from '../calls/stored-call.ts';
import { loadStep, type StepTally, type StoredStep, tallySteps } from '../plans/steps.ts';
import { noteExposure } from '../untrusted/exposure.ts';
import { markWhole } from '../untrusted/mark.ts';
import { type Totals, wordOutcome } from './outcome-text.ts';

/** A job may have thousands of steps; its text quotes only the first few that had trouble. */
const TROUBLED_STEPS_READ = 3;

export function totalsOf(tallies: StepTally[]): Totals {
  const totals: Totals = { succeeded: 0, failed: 0, skipped: 0, unknown: 0, notSent: 0 };
  for (const { state, size, succeeded, skipped } of tallies) {
    totals.succeeded += succeeded;
    totals.skipped += skipped;
    if (state === 'done') totals.failed += size - succeeded - skipped;
    else totals[state === 'unknown' || state === 'sending' ? 'unknown' : 'notSent'] += size;
  }
  return totals;
}

/** Derives a call's outcome from its steps, once none of them can be sent any more. */
export async function conclude(tx: Transaction, call: PlannedCall): Promise<PlannedCall> {
  const tallies = await tallySteps(tx.db, call.id);
  const totals = totalsOf(tallies);
  if (call.ruled && totals.unknown > 0) return call;
  const troubled = tallies.filter(({ size, succeeded }) => succeeded < size);
  const unknownFirst = troubled.toSorted((a, b) => Number(b.state === 'unknown') - Number(a.state === 'unknown'));
  const steps: StoredStep[] = [];
  for (const { position } of call.plan.header.lane ? unknownFirst.slice(0, TROUBLED_STEPS_READ) : tallies) {
    steps.push(await loadStep(tx.db, call, position));
  }
  const worded = wordOutcome(call, totals, steps);
  const untrusted = [
    ...new Set([...(call.untrusted ?? []), ...((steps.some(hasAnswered) && call.plan.outputs) || [])]),
  ];
  for (const told of [call, ...(call.sharedWith ?? [])]) noteExposure(tx, { ...told, userId: call.userId }, untrusted);
  const charge = await giveBack(tx, call, totals.succeeded + totals.unknown, call.progress?.total ?? 0);
  const outcome = { ...worded, text: markWhole(worded.text, untrusted), untrusted, charge, ruled: undefined };
  return outcome.status === call.status ? updateCall(tx, call, outcome) : moveCall(tx, call, outcome);
}

/** Whether the step brought back any words, an error's included. */
function hasAnswered({ outcome }: StoredStep): boolean {
  return outcome?.state === 'done'
    ? outcome.rows.some(({ output, problem }) => output || problem)
    : outcome !== undefined;
}
