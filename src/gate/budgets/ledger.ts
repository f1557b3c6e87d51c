import { DAY } from '../../core/clock.ts';
import { ReinsError } from '../../core/errors.ts';
import type { Budgets } from '../../definitions/budgets.ts';
import type { Transaction } from '../../store/transaction.ts';

/** A budget's key in the agent's definition. */
export type BudgetName = Exclude<keyof Budgets, 'callsPerDay'> | `callsPerDay.${string}`;

/** Whole amounts. Dollars are counted in millionths. */
export type Cost = Partial<Record<BudgetName, number>>;

export interface Spender {
  userId: string;
  agent: string;
}

export const MILLIONTHS = 1_000_000;
const CALLS = 'callsPerDay.';

/** The day, in UTC, whose budgets count at this time. */
export function dayOf(time: number): number {
  return Math.floor(time / DAY);
}

function scopeOf({ userId, agent }: Spender, day: number): string {
  return `budgets ${day} ${userId} ${agent}`;
}

function amountsIn(cost: Cost): [BudgetName, number][] {
  return (Object.entries(cost) as [BudgetName, number][]).filter(([, amount]) => amount !== 0);
}

function limitOf({ callsPerDay = {}, modelDollarsPerDay, ...daily }: Budgets, budget: BudgetName): number {
  if (budget === 'modelDollarsPerDay') return (modelDollarsPerDay ?? Infinity) * MILLIONTHS;
  if (!budget.startsWith(CALLS)) return daily[budget as keyof typeof daily];
  const tool = budget.slice(CALLS.length);
  return (Object.hasOwn(callsPerDay, tool) ? callsPerDay[tool] : undefined) ?? Infinity;
}

/** Throws `OverBudget` unless all of `cost` fits in what is left today. */
export async function assertAffordable(tx: Transaction, spender: Spender, budgets: Budgets, cost: Cost): Promise<void> {
  const day = dayOf(tx.now);
  const spent = await tx.counters(scopeOf(spender, day));
  for (const [budget, asked] of amountsIn(cost)) {
    const [limit, used] = [limitOf(budgets, budget), spent.get(budget) ?? 0];
    if (used + asked > limit) throw new OverBudget(spender, day, { budget, limit, used, asked });
  }
}

/** Adds to a day's totals, whatever the limits. A negative amount gives back. */
export async function tally(tx: Transaction, spender: Spender, day: number, cost: Cost): Promise<void> {
  const scope = scopeOf(spender, day);
  const spent = await tx.counters(scope);
  for (const [budget, amount] of amountsIn(cost)) tx.setCounter(scope, budget, (spent.get(budget) ?? 0) + amount);
}

export async function spend(tx: Transaction, spender: Spender, budgets: Budgets, cost: Cost): Promise<void> {
  await assertAffordable(tx, spender, budgets, cost);
  await tally(tx, spender, dayOf(tx.now), cost);
}

interface Overrun {
  budget: BudgetName;
  limit: number;
  used: number;
  asked: number;
}

export class OverBudget extends ReinsError {
  readonly #spender: Spender;
  readonly #day: number;
  readonly #facts: Overrun & { resetsAt: string };

  constructor(spender: Spender, day: number, { budget, ...amounts }: Overrun) {
    const dollars = budget === 'modelDollarsPerDay';
    const unit = dollars ? MILLIONTHS : 1;
    const [limit, used, asked] = [amounts.limit / unit, amounts.used / unit, amounts.asked / unit];
    const resetsAt = new Date((day + 1) * DAY).toISOString().replace('.000', '');
    const need = dollars ? '' : `, and this call needs ${asked}`;
    super(
      'policy',
      'budget_exceeded',
      `This user has used ${used} of ${limit} in the budget ${budget} of the agent ${spender.agent}${need}. It resets at ${resetsAt}.`,
      `${used < limit ? 'Ask for less, wait' : 'Do not retry. Wait'} until then, or ask an admin to raise the budget.`,
    );
    this.#spender = spender;
    this.#day = day;
    this.#facts = { budget, limit, used, asked, resetsAt };
  }

  /** Audits the day's first refusal by this budget. It belongs in a later commit, since the one that threw is undone. */
  async report(tx: Transaction): Promise<void> {
    const scope = scopeOf(this.#spender, this.#day);
    const flag = `reported ${this.#facts.budget}`;
    if ((await tx.counters(scope)).has(flag)) return;
    tx.setCounter(scope, flag, 1);
    tx.audit({
      type: 'budget.exceeded',
      userId: this.#spender.userId,
      agent: this.#spender.agent,
      payload: this.#facts,
    });
  }
}
