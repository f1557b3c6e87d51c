import type { Problem } from '../../core/errors.ts';
import { readLatest } from '../../definitions/stored.ts';
import type { Db } from '../../store/database.ts';
import type { DeployRow } from '../../store/tables.ts';
import type { Transaction } from '../../store/transaction.ts';

export const DEPLOY_STATES = ['not-deployed', 'deploying', 'in-org', 'replaced', 'failed', 'not-permitted'] as const;

/** Where one version of a tool stands with the org. The tool works whatever this says. */
export interface DeployStatus {
  tool: string;
  version: number;
  /** `replaced` was in the org until a later version was deployed. */
  state: (typeof DEPLOY_STATES)[number];
  /** Why it failed or was not permitted. */
  problem?: Problem | undefined;
  at?: string | undefined;
}

export type DeployKey = Pick<DeployRow, 'tool' | 'version'>;

/** The status of each tool's newest version. A retired tool is listed only if it was ever sent to the org. */
export async function deployStatuses(db: Db): Promise<DeployStatus[]> {
  const rows = await db.selectFrom('deploys').selectAll().execute();
  const byVersion = new Map(rows.map((row) => [`${row.tool} ${row.version}`, row]));
  const sent = new Set(rows.map(({ tool }) => tool));
  return [...(await readLatest(db)).values()]
    .filter(({ type, name, retired }) => type === 'tool' && (!retired || sent.has(name)))
    .map(({ name: tool, version }) => toStatus({ tool, version }, byVersion.get(`${tool} ${version}`)));
}

/** The versions of one tool whose deploy was ever asked for, newest first. */
export async function deployHistory(db: Db, tool: string): Promise<DeployStatus[]> {
  const rows = await db.selectFrom('deploys').selectAll().where('tool', '=', tool).orderBy('version', 'desc').execute();
  return rows.map((row) => toStatus(row, row));
}

function toStatus({ tool, version }: DeployKey, row: DeployRow | undefined): DeployStatus {
  if (!row) return { tool, version, state: 'not-deployed' };
  const state = row.state === 'waiting' ? 'deploying' : row.state;
  const at = new Date(row.updated_at).toISOString();
  return { tool, version, state, at, ...(row.problem && { problem: JSON.parse(row.problem) }) };
}

export async function putDeploy(
  tx: Transaction,
  { tool, version, user_id }: DeployKey & Pick<DeployRow, 'user_id'>,
  state: DeployRow['state'],
  problem?: Problem,
): Promise<void> {
  if (state === 'in-org') {
    const before = tx.db.updateTable('deploys').where('tool', '=', tool).where('state', '=', 'in-org');
    await before.set({ state: 'replaced' }).execute();
  }
  const row = { user_id, state, job_id: null, problem: problem ? JSON.stringify(problem) : null, updated_at: tx.now };
  await tx.db
    .insertInto('deploys')
    .values({ tool, version, ...row })
    .onConflict((conflict) => conflict.columns(['tool', 'version']).doUpdateSet(row))
    .execute();
}
