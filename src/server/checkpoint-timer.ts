import type { Reins } from '../app/reins.ts';
import { MINUTE } from '../core/clock.ts';
import { log } from '../core/log.ts';
import { makeCheckpoint } from '../store/audit-checkpoints.ts';

/** Signs the audit at intervals. The function that it returns ends that, once a signing under way is done. */
export function startCheckpoints({ store, secrets }: Reins, everyMs = 10 * MINUTE): () => Promise<void> {
  let running: Promise<unknown> | undefined;
  const timer = setInterval(() => {
    running ??= makeCheckpoint(store, secrets)
      .catch((error) => log.error('The audit could not be signed.', error))
      .finally(() => {
        running = undefined;
      });
  }, everyMs);
  return async () => {
    clearInterval(timer);
    await running;
  };
}
