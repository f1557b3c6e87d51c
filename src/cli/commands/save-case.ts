import { dirname } from 'node:path';
import { History } from '../../agent/history.ts';
import { conversationAsCases, HOLDS_REAL_TEXT } from '../../app/cases/from-conversation.ts';
import { writeNew } from '../../app/init/write-new.ts';
import { asUser } from '../../app/reins.ts';
import { ReinsError } from '../../core/errors.ts';
import type { Invocation } from '../command.ts';
import { lines, styled } from '../text.ts';

export async function run({
  args: [file],
  options,
  settings,
  out,
}: Invocation<[string], { conversation?: string }>): Promise<number> {
  const yaml = await asUser(settings, async (reins) => {
    const { store, gate, user } = reins;
    const id = options.conversation ?? (await new History(store, gate).list(user.id, { limit: 1 }))[0]?.id;
    if (id) return conversationAsCases(reins, user.id, id);
    throw new ReinsError(
      'input',
      'conversation_not_found',
      'You have no conversation yet.',
      'Have one with "reins chat".',
    );
  });
  if (!(await writeNew(file, yaml))) {
    throw new ReinsError('input', 'would_overwrite', `${file} is already there.`, 'Choose another name.');
  }
  const saved = `Saved as ${file}. Run it with "reins test ${dirname(file)}".`;
  out.result({ file, warning: HOLDS_REAL_TEXT }, lines([saved, styled('yellow', HOLDS_REAL_TEXT)]));
  return 0;
}
