import { MINUTE } from '../core/clock.ts';
import { type Problem, ReinsError, toProblem } from '../core/errors.ts';
import { suggest } from '../core/nearest.ts';
import { requireAdmin } from '../definitions/save.ts';
import { listVersions } from '../definitions/stored.ts';
import {
  type DeployResult,
  deployFailed,
  deployResult,
  requireDeployPermission,
  startDeploy,
} from '../salesforce/metadata/deploy.ts';
import type { Component } from '../salesforce/metadata/package.ts';
import type { Db } from '../store/database.ts';
import type { DeployRow } from '../store/tables.ts';
import { type DeployStatus, deployStatuses, putDeploy } from './deploy/status.ts';
import { hasToolType, recordName, toolRecord, toolType } from './deploy/tool-record.ts';
import type { Reins } from './reins.ts';

type Home = Pick<Reins, 'store' | 'connections'>;

/** Longer than sending a deploy can take. */
const ABANDONED_MS = 5 * MINUTE;
const ABANDONED: Problem = {
  code: 'deploy_abandoned',
  layer: 'reins',
  message: 'Reins lost track of this deploy, and cannot say whether it arrived.',
  next: 'Deploy again.',
};

/**
 * Copies tools into the org. A deploy is a row in the database, so any process can carry on with it. It runs as the
 * admin who asked, and a tool's versions go one at a time, so that an older one never lands last.
 */
export class Deploys {
  readonly #home: Home;
  #advancing: Promise<void> | undefined;

  constructor(home: Home) {
    this.#home = home;
  }

  /** Queues the newest version of these tools or, with none named, of all that are not in the org. Also the retry. */
  async request(userId: string, tools?: string[]): Promise<DeployStatus[]> {
    const { store, connections } = this.#home;
    await requireAdmin((await connections(userId)).reader());
    return store.commit(async (tx) => {
      const chosen = choose(await deployStatuses(tx.db), tools);
      for (const { tool, version } of chosen.filter(({ state }) => state !== 'deploying')) {
        await tx.db.deleteFrom('deploys').where('tool', '=', tool).where('state', '=', 'waiting').execute();
        await putDeploy(tx, { tool, version, user_id: userId }, 'waiting');
        tx.audit({ type: 'deploy.requested', userId, tool, payload: { version } });
      }
      return chosen.map(({ tool, version }) => ({ tool, version, state: 'deploying' }));
    });
  }

  /** Follows the deploys under way, and sends those that wait. Call it every few seconds. It never throws. */
  advance(): Promise<void> {
    this.#advancing ??= this.#advance()
      .catch((error) => void toProblem(error))
      .finally(() => {
        this.#advancing = undefined;
      });
    return this.#advancing;
  }

  async close(): Promise<void> {
    await this.#advancing;
  }

  async #advance(): Promise<void> {
    const { store } = this.#home;
    const open = await openRows(store.db);
    for (const job of new Set(open.map(({ job_id }) => job_id))) {
      if (job)
        await this.#follow(
          job,
          open.filter(({ job_id }) => job_id === job),
        );
    }
    for (const userId of new Set(open.flatMap(({ state, user_id }) => (state === 'waiting' ? user_id : [])))) {
      await this.#send(userId);
    }
    if (open.length === 0) return;
    const left = await openRows(store.db);
    const isStale = ({ updated_at }: DeployRow): boolean => updated_at < store.clock() - ABANDONED_MS;
    const moving = new Set(left.filter((row) => !isStale(row)).map(({ tool }) => tool));
    await this.#end(
      left.filter(({ tool }) => !moving.has(tool)),
      () => ABANDONED,
    );
  }

  async #follow(job: string, rows: DeployRow[]): Promise<void> {
    const { store, connections } = this.#home;
    const [{ user_id, updated_at }] = rows as [DeployRow];
    try {
      const result = await deployResult((await connections(user_id)).reader(), job);
      if (result) return await this.#end(rows, ({ tool }) => problemFor(tool, result.failures));
      if (updated_at > store.clock() - MINUTE) return;
      await store.commit(({ db, now }) =>
        db.updateTable('deploys').set({ updated_at: now }).where('job_id', '=', job).execute(),
      );
    } catch (error) {
      // The org may be back soon, or another process may hold this admin's connection.
      if (!(error instanceof ReinsError)) throw error;
    }
  }

  async #send(userId: string): Promise<void> {
    const { store, connections } = this.#home;
    const connection = await connections(userId).catch(() => undefined);
    let rows = connection ? await this.#claim(userId) : [];
    if (!connection || rows.length === 0) return;
    try {
      await requireDeployPermission(connection.reader());
      const records = await this.#recordsFor(rows);
      rows = [...records.keys()];
      if (rows.length === 0) return;
      const type = (await hasToolType(connection.reader())) ? [] : [toolType()];
      const job_id = await startDeploy(connection, [...type, ...records.values()]);
      await store.commit(async ({ db }) => {
        for (const { tool, version } of rows) {
          await db
            .updateTable('deploys')
            .set({ job_id })
            .where((row) => row.and({ tool, version }))
            .execute();
        }
      });
    } catch (error) {
      const problem = toProblem(error);
      await this.#end(rows, () => problem);
    }
  }

  #claim(userId: string): Promise<DeployRow[]> {
    return this.#home.store.commit(async (tx) => {
      const open = await openRows(tx.db);
      const busy = new Set(open.filter(({ state }) => state === 'deploying').map(({ tool }) => tool));
      const rows = open.filter(({ tool, user_id }) => user_id === userId && !busy.has(tool));
      for (const row of rows) await putDeploy(tx, row, 'deploying');
      return rows.map((row) => ({ ...row, state: 'deploying', updated_at: tx.now }));
    });
  }

  /** A tool that cannot be written as a record fails here, and does not take the others with it. */
  async #recordsFor(rows: DeployRow[]): Promise<Map<DeployRow, Component>> {
    const records = new Map<DeployRow, Component>();
    for (const row of rows) {
      const versions = await listVersions(this.#home.store.db, { type: 'tool', name: row.tool });
      try {
        for (const saved of versions) if (saved.version === row.version) records.set(row, toolRecord(saved));
      } catch (error) {
        await this.#end([row], () => toProblem(error));
      }
    }
    return records;
  }

  /** Records the outcomes, but for rows that another process has moved on since they were read. */
  async #end(rows: DeployRow[], problemOf: (row: DeployRow) => Problem | undefined): Promise<void> {
    if (rows.length === 0) return;
    await this.#home.store.commit(async (tx) => {
      const identity = ({ tool, version, state, job_id }: DeployRow): string => `${tool} ${version} ${state} ${job_id}`;
      const current = new Set((await openRows(tx.db)).map(identity));
      for (const row of rows.filter((each) => current.has(identity(each)))) {
        const problem = problemOf(row);
        const refusal = problem?.code === 'deploy_not_permitted' ? 'not-permitted' : 'failed';
        await putDeploy(tx, row, problem ? refusal : 'in-org', problem);
        const payload = { version: row.version, job: row.job_id, problem };
        tx.audit({
          type: problem ? 'deploy.failed' : 'deploy.succeeded',
          userId: row.user_id,
          tool: row.tool,
          payload,
        });
      }
    });
  }
}

function openRows(db: Db): Promise<DeployRow[]> {
  return db.selectFrom('deploys').selectAll().where('state', 'in', ['waiting', 'deploying']).execute();
}

function choose(statuses: DeployStatus[], tools: string[] | undefined): DeployStatus[] {
  if (!tools) return statuses.filter(({ state }) => state !== 'in-org');
  const names = statuses.map(({ tool }) => tool);
  const unknown = tools.find((tool) => !names.includes(tool));
  if (unknown === undefined) return statuses.filter(({ tool }) => tools.includes(tool));
  const next = suggest(unknown, names, 'Only saved tools are deployed.');
  throw new ReinsError('input', 'definition_not_found', `There is no saved tool "${unknown}".`, next);
}

/** A tool's own reasons or, since a deploy is all or nothing, those of whatever failed with it. */
function problemFor(tool: string, failures: DeployResult['failures']): Problem | undefined {
  if (failures.length === 0) return undefined;
  const own = failures.filter(({ name }) => name === recordName(tool));
  return deployFailed({ failures: own.length > 0 ? own : failures }).problem;
}
