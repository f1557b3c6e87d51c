import { inEnglish, type Phrase, phrase } from '../../core/phrase.ts';
import type { Effect, PlanHeader } from '../../core/plan.ts';
import type { Db } from '../../store/database.ts';
import { MAX_RECORDS } from '../../tools/changes/rows.ts';
import type { PlannedCall } from '../calls/stored-call.ts';
import type { Remaining } from './earlier-undos.ts';
import type { History } from './history.ts';
import { type Selection, UNDO_TOOL } from './select.ts';

const CALLS_LISTED = 20;

export async function undoHeader(db: Db, { calls, undos }: Remaining, history: History): Promise<PlanHeader> {
  const ids = calls.map(({ id }) => id);
  const did = (operation: 'create' | 'update' | 'delete' | 'undelete'): boolean => history.operations.has(operation);
  const deletes = did('create') || did('undelete');
  const effects: Effect[] = deletes ? ['write', 'delete'] : ['write'];
  const irreversible = [...history.irreversible];
  const lane = calls.find(({ plan }) => plan.header.lane)?.plan.header.lane ?? UNDO_TOOL;
  return {
    title: titleOf(calls),
    effects,
    onChange: 'skip',
    details: [
      { label: phrase('Undoes'), value: listOf(calls) },
      { label: phrase('Done by'), value: await usernames(db, calls) },
      ...(irreversible.length > 0 ? [{ label: phrase('Cannot be reversed'), value: listOf(irreversible) }] : []),
    ],
    notes: [
      irreversible.length > 0 &&
        phrase(
          'Emails, Chatter posts, approval requests and the work of Apex, Flows and other servers stay as they are.',
        ),
      phrase('What triggers and Flows did in response is not reversed, and they run again for these changes.'),
      did('delete') && phrase('Records that were deleted along with a restored record come back with it.'),
      deletes && phrase('Dependent records that you cannot see are deleted too, and are not counted.'),
    ].filter((note) => note !== false),
    labels: Object.fromEntries(calls.flatMap(({ plan }) => Object.entries(plan.header.labels ?? {}))),
    intent: { undo: ids, after: undos },
    ...(history.rows > MAX_RECORDS && { lane }),
    undo: { calls: ids, fields: [...history.fields] },
  };
}

function titleOf([first, ...rest]: Selection): Phrase {
  if (rest.length === 0) return phrase('Undo: {{title}}', { title: inEnglish(first.plan.header.title) });
  return phrase('Undo {{count}} calls of the agent {{agent}}', { count: rest.length + 1, agent: first.agent });
}

function listOf(calls: PlannedCall[]): string {
  const lines = calls.slice(0, CALLS_LISTED).map(({ id, plan }) => `${id} ${inEnglish(plan.header.title)}`);
  return [...lines, ...(calls.length > lines.length ? [`+${calls.length - lines.length}`] : [])].join('\n');
}

async function usernames(db: Db, calls: Selection): Promise<string> {
  const ids = [...new Set(calls.map(({ userId }) => userId))];
  const users = await db.selectFrom('users').select('username').where('id', 'in', ids).orderBy('username').execute();
  return users.map(({ username }) => username).join(', ');
}
