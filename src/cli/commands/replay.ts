import { asUser } from '../../app/reins.ts';
import { MOST_CALLS, type Replay, type ReplayedCall, replay } from '../../app/replay/replay.ts';
import { checkDefinitions } from '../../definitions/apply.ts';
import { readSources } from '../../definitions/files.ts';
import type { OrgReader } from '../../salesforce/org.ts';
import { localTime } from '../card.ts';
import type { Invocation } from '../command.ts';
import { wholeNumber } from '../options.ts';
import { lines, type Text, table } from '../text.ts';

const OUTCOMES: Record<ReplayedCall['saved'], string> = {
  refused: 'refused',
  'second-person': 'held for a second person',
  held: 'held',
  'let-through': 'let through',
};

const SKIPPED: Record<keyof Replay['skipped'], string> = {
  signed_out: 'their user is not signed in here',
  too_large: 'they have over 2,000 rows',
};

export async function run({
  args: [paths],
  options,
  settings,
  out,
}: Invocation<[string[]], { limit?: string; prune?: boolean }>): Promise<number> {
  const limit = wholeNumber('--limit', options.limit, 1, MOST_CALLS);
  const sources = await readSources(paths);
  const replayed = await asUser(settings, (reins) => {
    const review = (org: OrgReader): ReturnType<typeof checkDefinitions> =>
      checkDefinitions(reins.store, org, sources, options);
    return replay(reins, { userId: reins.user.id, review, limit });
  });
  out.result(replayed, replayText(replayed));
  return 0;
}

function replayText({ calls, different, skipped }: Replay): Text {
  const rows = calls
    .filter(({ saved, changed }) => saved !== changed)
    .map(({ id, createdAt, user, agent, tool, saved, changed, code, reason }) => {
      const why = reason ?? code ?? '';
      return [id, localTime(createdAt), user, agent, tool, `${OUTCOMES[saved]} → ${OUTCOMES[changed]}`, why];
    });
  const left = Object.entries(SKIPPED).flatMap(([key, because]) => {
    const count = skipped[key as keyof typeof SKIPPED];
    return count > 0 ? `${count} could not be replayed, because ${because}.` : [];
  });
  const verdict =
    calls.length + left.length === 0
      ? 'There is nothing to replay: no tool or agent with recent calls would change.'
      : `${different} of ${calls.length} replayed calls would go differently. Nothing was sent or saved.`;
  const header = ['Call', 'When', 'User', 'Agent', 'Tool', 'Change', 'Why'];
  return lines([...(rows.length > 0 ? [table(header, rows), ''] : []), verdict, ...left]);
}
