import { MINUTE, SECOND } from '../../core/clock.ts';
import { log } from '../../core/log.ts';
import { DatabaseUnavailable } from '../../store/database.ts';
import type { JobQueue } from '../../store/job-queue.ts';
import type { Store } from '../../store/store.ts';

/** Periodic work. It finds what to do in the database, and must be safe to run in several processes at once. */
export interface Task {
  everyMs: number;
  /** Starts again even while the last round is still under way in this process. */
  overlaps?: true;
  /** Runs in this process whatever the queue would choose. */
  here?: boolean;
  run(): Promise<unknown>;
}

/** Runs tasks until it is closed: on PostgreSQL, on whichever node the job queue chooses, and on SQLite, right here. */
export class Background {
  readonly #store: Store;
  readonly #names: string[];
  readonly #timers: NodeJS.Timeout[] = [];
  readonly #running = new Map<string, Promise<unknown>>();
  #queue: Promise<JobQueue | undefined> | undefined;
  #closed = false;

  constructor(store: Store, tasks: Record<string, Task>) {
    this.#store = store;
    this.#names = Object.keys(tasks);
    for (const [name, task] of Object.entries(tasks)) {
      this.#timers.push(setInterval(() => void this.#tick(name, task), task.everyMs));
    }
  }

  /** Waits for the rounds under way, but for those that overlap: their owner knows how to cut them short. */
  async close(): Promise<void> {
    this.#closed = true;
    for (const timer of this.#timers) clearInterval(timer);
    await (await this.#queue)?.close().catch(() => {});
    await Promise.all(this.#running.values());
  }

  /** The queue only spreads the work, so without it a task runs here. */
  async #tick(name: string, task: Task): Promise<void> {
    const { url } = this.#store.database;
    // The queue counts in whole seconds.
    const seconds = task.here ? 0 : Math.floor(task.everyMs / SECOND);
    if (url && seconds > 0) this.#queue ??= this.#openQueue(url);
    const queue = seconds > 0 ? await this.#queue : undefined;
    if (!queue || (await queue.takeTurn(name, seconds).catch(() => true))) this.#start(name, task);
  }

  async #openQueue(url: string): Promise<JobQueue | undefined> {
    try {
      const { openJobQueue } = await import('../../store/job-queue.ts');
      return await openJobQueue(this.#store, url, this.#names);
    } catch (error) {
      log.error('The job queue did not start. Until it does, this node runs every task itself.', error);
      setTimeout(() => {
        this.#queue = undefined;
      }, MINUTE).unref();
      return undefined;
    }
  }

  #start(name: string, task: Task): void {
    if (this.#closed || this.#running.has(name)) return;
    const round = task.run().catch((error) => {
      if (!(error instanceof DatabaseUnavailable)) log.error('A background task failed.', error, { task: name });
    });
    if (!task.overlaps)
      this.#running.set(
        name,
        round.finally(() => this.#running.delete(name)),
      );
  }
}
