import { summarize } from '../app/insights/roll-up.ts';
import type { noticeSender } from '../app/notices/notices.ts';
import type { Task } from '../app/operations/background.ts';
import { MINUTE, SECOND } from '../core/clock.ts';
import { makeCheckpoint } from '../store/audit-checkpoints.ts';
import type { Services } from './services.ts';

const OFTEN_MS = 2 * SECOND;

/** All that a server does without being asked. */
export function tasksOf(
  { gate, store, secrets, deploys, site, env }: Services,
  sendNotices: ReturnType<typeof noticeSender>,
  checkpointMs = 10 * MINUTE,
): Record<string, Task> {
  // No other node can act for the user whose token this one was started with.
  const here = Boolean(env.REINS_ORG_TOKEN);
  return {
    // A round lasts as long as the imports that it takes over.
    recovery: { everyMs: OFTEN_MS, here, overlaps: true, run: () => gate.recover() },
    notices: { everyMs: OFTEN_MS, run: () => sendNotices(site.url) },
    deploys: { everyMs: OFTEN_MS, here, run: () => deploys.advance() },
    checkpoints: { everyMs: checkpointMs, run: () => makeCheckpoint(store, secrets) },
    summaries: { everyMs: OFTEN_MS, run: () => summarize(store, SECOND) },
  };
}
