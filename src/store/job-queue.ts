import { sql } from 'kysely';
import PgBoss from 'pg-boss';
import { log } from '../core/log.ts';
import type { Store } from './store.ts';

/** Chooses the node that runs a task. A job carries no data: what there is to do is in Reins's own tables. */
export interface JobQueue {
  /** However many nodes ask, one job is queued in each period. It says whether this node got it. */
  takeTurn(name: string, periodSeconds: number): Promise<boolean>;
  close(): Promise<void>;
}

const KEEP_SECONDS = 120;

export async function openJobQueue({ db, database }: Store, url: string, names: string[]): Promise<JobQueue> {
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
  // Its housekeeping fails during an outage, which the store has logged already.
  boss.on('error', (error) => log.debug('The job queue failed.', { code: (error as NodeJS.ErrnoException).code }));
  const close = (): Promise<void> => boss.stop({ graceful: false });
  try {
    // Nodes that create the same queues at the same time would deadlock.
    await database.maintain(async () => {
      await boss.start();
      for (const name of names) await boss.createQueue(name);
    });
  } catch (error) {
    await close();
    throw error;
  }
  return {
    // pg-boss's own workers leave a rejection unhandled when the database goes away, which ends the process.
    async takeTurn(name, singletonSeconds) {
      await boss.send(name, {}, { singletonSeconds, retryLimit: 0, retentionSeconds: KEEP_SECONDS });
      const ids = (await boss.fetch(name, { batchSize: 100 })).map(({ id }) => id);
      if (ids.length > 0) await boss.complete(name, ids);
      return ids.length > 0;
    },
    close,
  };
}
