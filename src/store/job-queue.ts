import { sql } from 'kysely';
import PgBoss from 'pg-boss';
import { log } from '../core/log.ts';
import type { Store } from './store.ts';

/** Wakes a handler on one of the nodes. It carries no data: what there is to do is in Reins's own tables. */
export interface JobQueue {
  /** However many nodes ask, one wake-up is queued in each period. */
  wake(name: string, periodSeconds: number): Promise<unknown>;
  close(): Promise<void>;
}

const KEEP_SECONDS = 120;

export async function openJobQueue(
  { db, database }: Store,
  url: string,
  handlers: Map<string, () => void>,
): Promise<JobQueue> {
  const [own] = (await sql<{ schema: string }>`select current_schema() as schema`.execute(db)).rows;
  const boss = new PgBoss({
    connectionString: url,
    application_name: 'reins jobs',
    schema: `${own?.schema.replace(/\W/g, '_').slice(0, 38)}_reins_jobs`,
    max: 2,
    schedule: false,
    archiveCompletedAfterSeconds: KEEP_SECONDS,
    deleteAfterSeconds: KEEP_SECONDS,
  });
  // It reports every poll that fails during an outage, which the store has logged already.
  boss.on('error', (error) => log.debug('The job queue failed.', { code: (error as NodeJS.ErrnoException).code }));
  const close = (): Promise<void> => boss.stop({ graceful: false });
  try {
    // Nodes that create the same queues at the same time would deadlock.
    await database.maintain(async () => {
      await boss.start();
      for (const name of handlers.keys()) await boss.createQueue(name);
    });
    for (const [name, handler] of handlers) {
      await boss.work(name, { pollingIntervalSeconds: 1, batchSize: 100 }, async () => handler());
    }
  } catch (error) {
    await close();
    throw error;
  }
  return {
    wake: (name, singletonSeconds) =>
      boss.send(name, {}, { singletonSeconds, retryLimit: 0, retentionSeconds: KEEP_SECONDS }),
    close,
  };
}
