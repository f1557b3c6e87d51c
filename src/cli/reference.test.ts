import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { Command } from './command.ts';
import { COMMANDS } from './commands/list.ts';

const MARK = '<!-- What follows is written by `npm run docs`, from src/cli/commands/list.ts. -->';

function section({ name, summary, arguments: args = {}, options = {} }: Command) {
  const cell = (text: string) => text.replaceAll('|', '\\|');
  const rows = Object.entries({ ...args, ...options }).map(
    ([term, meaning]) => `| \`${cell(term)}\` | ${cell(meaning)} |`,
  );
  const usage = ['reins', name, ...Object.keys(args)].join(' ');
  const table = rows.length > 0 ? [['| Input | Meaning |', '| --- | --- |', ...rows].join('\n')] : [];
  return [`### \`${usage}\``, `${summary}.`, ...table].join('\n\n');
}

test('docs/cli.md describes every command as it is today (to update it: npm run docs)', async () => {
  const [handwritten] = readFileSync('docs/cli.md', 'utf8').split(MARK);
  const page = `${handwritten}${MARK}\n\n${COMMANDS.map(section).join('\n\n')}\n`;
  await expect(page).toMatchFileSnapshot('../../docs/cli.md');
});
