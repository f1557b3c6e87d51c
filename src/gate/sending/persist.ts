import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '../../core/clock.ts';
import { DatabaseUnavailable } from '../../store/database.ts';
import type { Work } from '../../store/transaction.ts';
import type { GateContext } from '../context.ts';

const PATIENCE_MS = 2 * MINUTE;
const PATIENCE_WHEN_CLOSING_MS = 10 * SECOND;

/**
 * Commits what only this process knows, such as the org's reply, and waits out an outage of the database to do so.
 * A commit that seemed to fail may have gone through, so `work` must do no harm when it runs after itself.
 */
export async function persist<T>({ store, closing }: GateContext, work: Work<T>): Promise<T> {
  const started = performance.now();
  for (let pause = 50; ; pause = Math.min(pause * 2, SECOND)) {
    try {
      return await store.commit(work);
    } catch (error) {
      const patience = closing.signal.aborted ? PATIENCE_WHEN_CLOSING_MS : PATIENCE_MS;
      if (!(error instanceof DatabaseUnavailable) || performance.now() - started > patience) throw error;
    }
    await sleep(pause);
  }
}
