import { ReinsError } from '../../core/errors.ts';
import type { Agent } from '../../definitions/catalog.ts';
import type { Store } from '../../store/store.ts';
import { assertAffordable, dayOf, MILLIONTHS, OverBudget, type Spender, tally } from './ledger.ts';

/** A request's cost is known only afterwards, so one may start while anything is left, and pass the limit. */
export interface ModelBudget {
  assertLeft(): Promise<void>;
  spend(dollars: number | undefined): Promise<void>;
}

/** Nothing, and so no commit, for an agent without such a budget. */
export function modelBudget(store: Store, userId: string, agent: Agent, priced: boolean): ModelBudget | undefined {
  const limit = agent.budgets.modelDollarsPerDay;
  if (limit === undefined) return undefined;
  if (!priced) throw uncounted("Reins does not know this model's price");
  const spender: Spender = { userId, agent: agent.name };
  return {
    async assertLeft() {
      try {
        await store.commit((tx) => assertAffordable(tx, spender, agent.budgets, { modelDollarsPerDay: 1 }));
      } catch (error) {
        if (error instanceof OverBudget) await store.commit((tx) => error.report(tx));
        throw error;
      }
    },
    async spend(dollars) {
      if (dollars === undefined) throw uncounted("The model's server did not say how many tokens it used");
      const cost = { modelDollarsPerDay: Math.ceil(dollars * MILLIONTHS) };
      await store.commit((tx) => tally(tx, spender, dayOf(tx.now), cost));
    },
  };
}

function uncounted(cause: string): ReinsError {
  const next = "An admin can set REINS_MODEL_PRICE, choose another model, or remove the agent's modelDollarsPerDay.";
  return new ReinsError('policy', 'spend_unknown', `${cause}, so it cannot keep to the budget for model spend.`, next);
}
