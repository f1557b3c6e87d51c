import { randomInt } from 'node:crypto';
import type { Call } from '../../core/call.ts';
import type { Json } from '../../core/json.ts';
import type { Catalog } from '../../definitions/catalog.ts';
import type { Change } from '../../definitions/changes.ts';
import { DefinitionsError } from '../../definitions/findings.ts';
import { catalogOf } from '../../definitions/load-catalog.ts';
import { type Report, requireAdmin } from '../../definitions/save.ts';
import { live, readLatest } from '../../definitions/stored.ts';
import { SYSTEM_TOOL_NAMES } from '../../definitions/system-tools.ts';
import type { Rehearsal, Treatment } from '../../gate/plans/rehearse.ts';
import { UNDO_TOOL } from '../../gate/undo/select.ts';
import { OrgError, type OrgReader } from '../../salesforce/org.ts';
import type { Store } from '../../store/store.ts';
import { PRUNED_TEXT } from '../operations/retention.ts';
import type { Reins } from '../reins.ts';

export const USUAL_CALLS = 50;
export const MOST_CALLS = 500;
const AT_ONCE = 5;

interface ReplayRequest {
  /** An admin. */
  userId: string;
  /** Checks the unsaved definitions, and compares them with the saved ones. */
  review(org: OrgReader): Promise<Report>;
  limit?: number | undefined;
  /** Leaves other people's calls out, whatever the admin's rights. */
  ownOnly?: boolean | undefined;
}

export interface ReplayedCall extends Pick<Call, 'id' | 'agent' | 'tool' | 'createdAt'> {
  /** The name of the person who made it. */
  user: string;
  /** How it would go today with the saved definitions, and with the unsaved ones. */
  saved: Treatment['outcome'];
  changed: Treatment['outcome'];
  /** The code of the refusal, when `changed` is one. */
  code?: string | undefined;
  args: Json;
  reason?: string | undefined;
}

export interface Replay {
  /** Newest first. */
  calls: ReplayedCall[];
  /** How many of those would go otherwise. */
  different: number;
  /** Counts of the calls that could not be replayed. */
  skipped: Record<Extract<Rehearsal, { skipped: string }>['skipped'], number>;
}

type Recent = Awaited<ReturnType<typeof recentCalls>>[number];

/** Replays the latest calls of the tools and agents that an unsaved change touches. Nothing is sent or stored. */
export async function replay({ store, gate }: Pick<Reins, 'store' | 'gate'>, request: ReplayRequest): Promise<Replay> {
  const org = await gate.reader(request.userId);
  const admin = await requireAdmin(org);
  const report = await request.review(org);
  if (report.errors.length > 0) throw new DefinitionsError(report.errors);
  const changes = report.changes.filter(({ outcome }) => outcome !== 'unchanged');
  const catalog = await catalogWith(store, changes);
  // An outcome alone says whether a call meets a rule's condition, so it is as private as the call's content.
  const onlyOf = admin.viewAllData && !request.ownOnly ? undefined : admin.id;
  const recent = await recentCalls(store, changes, onlyOf, request.limit ?? USUAL_CALLS);
  const skipped = { signed_out: 0, too_large: 0 };

  const replayOne = async ({ id, agent, tool, user_id, created_at, name }: Recent): Promise<ReplayedCall[]> => {
    const rehearsal = await gate.rehearse(id, catalog).catch(signedOut);
    if ('skipped' in rehearsal) {
      skipped[rehearsal.skipped]++;
      return [];
    }
    const { saved, changed, args } = rehearsal;
    const header = { id, agent, tool, user: name ?? user_id, createdAt: new Date(created_at).toISOString() };
    const outcomes = { saved: saved.outcome, changed: changed.outcome, code: changed.error?.code };
    return [{ ...header, ...outcomes, args, reason: changed.error?.message }];
  };
  const calls: ReplayedCall[] = [];
  for (let at = 0; at < recent.length; at += AT_ONCE) {
    calls.push(...(await Promise.all(recent.slice(at, at + AT_ONCE).map(replayOne))).flat());
  }
  return { calls, different: calls.filter(({ saved, changed }) => saved !== changed).length, skipped };
}

/** A sign-in that Salesforce has ended shows only when it is used. */
function signedOut(error: unknown): Rehearsal {
  if (error instanceof OrgError && error.status === 401) return { skipped: 'signed_out' };
  throw error;
}

async function catalogWith(store: Store, changes: Change[]): Promise<Catalog> {
  const saved = live(await readLatest(store.db));
  const untouched = saved.filter((each) => !changes.some(({ type, name }) => each.type === type && each.name === name));
  const unsaved = changes.flatMap(({ type, after: definition, version }) => {
    // The gate keeps prepared tools by version, so a tool gets one that no saved or other unsaved tool has.
    // An agent keeps the version before, to which the cursors in earlier calls are bound.
    return definition ? { definition, version: type === 'tool' ? -randomInt(1, 2 ** 47) : version - 1 } : [];
  });
  return catalogOf([...untouched, ...unsaved]);
}

async function recentCalls(
  { db }: Store,
  changes: Change[],
  userId: string | undefined,
  limit: number,
): Promise<{ id: string; agent: string; tool: string; user_id: string; created_at: number; name: string | null }[]> {
  const touched = (['agent', 'tool'] as const)
    .map((type) => ({ type, names: changes.flatMap((change) => (change.type === type ? change.name : [])) }))
    .filter(({ names }) => names.length > 0);
  if (touched.length === 0) return [];
  return db
    .selectFrom('calls')
    .leftJoin('users', 'users.id', 'calls.user_id')
    .select(['calls.id', 'agent', 'tool', 'user_id', 'calls.created_at', 'users.name'])
    .where((call) => call.or(touched.map(({ type, names }) => call(type, 'in', names))))
    .where((call) => call.and({ user_id: userId }))
    .where('tool', 'not in', [...SYSTEM_TOOL_NAMES, UNDO_TOOL])
    .where('text', '!=', PRUNED_TEXT)
    .orderBy('calls.id', 'desc')
    .limit(limit)
    .execute();
}
