import type { Card } from '../../core/card.ts';
import type { PlanHeader } from '../../core/plan.ts';
import type { Transaction } from '../../store/transaction.ts';
import { type BudgetName, type Cost, type Spender, tally } from './ledger.ts';

/** What a call has taken from one day's budgets. */
export interface Charge {
  day: number;
  cost: Cost;
}

export function costOfRead(tool: string, rows: number): Cost {
  return { rowsReadPerDay: rows, [`callsPerDay.${tool}`]: 1 };
}

/** Reins cannot see into Apex, a Flow or another server, so each of their runs counts as one record. */
export function costOfPlan(
  { tool, category }: { tool: string; category: string },
  { effects, messages = 0 }: PlanHeader,
  { counts }: Card,
  size: number,
): Cost {
  const records = counts.create + counts.update + counts.delete + counts.undelete;
  const writes = effects.includes('write') || effects.includes('delete');
  return {
    ...costOfRead(tool, category === 'read' ? size : 0),
    recordsWrittenPerDay: writes ? size : records,
    sendsPerDay: Math.max(messages, effects.includes('send') ? 1 : 0),
  };
}

/**
 * Gives back the part of a call's cost that is known not to have been applied. `kept` of its `total` rows were
 * applied, or may have been. It can be called again as more becomes known.
 */
export async function giveBack(
  tx: Transaction,
  call: Spender & { charge?: Charge | undefined; plan: { cost?: Cost | undefined } },
  kept: number,
  total: number,
): Promise<Charge | undefined> {
  const { charge, plan } = call;
  if (!charge || total === 0) return charge;
  const cost: Cost = {};
  const change: Cost = {};
  for (const [budget, whole] of Object.entries(plan.cost ?? {}) as [BudgetName, number][]) {
    const due = Math.ceil((whole * kept) / total);
    cost[budget] = due;
    change[budget] = due - (charge.cost[budget] ?? 0);
  }
  await tally(tx, call, charge.day, change);
  return { ...charge, cost };
}
