import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { reins } from './support/cli.ts';
import { startWorkspace } from './support/workspace.ts';

const readme = readFileSync('README.md', 'utf8');
const pages = readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []));

test("the README's agent applies, reads, changes under approval and undoes", async () => {
  const workspace = await startWorkspace(readme.match(/```yaml\n(.*?)```/s)[1]);
  const run = async (...args) => (await reins([...args, '--json'], workspace.env('support'))).json;
  try {
    const [id] = (await run('call', 'support', 'my_open_cases')).text.match(/\b500\w{12}/);
    const status = async () => (await workspace.query(`SELECT Status FROM Case WHERE Id = '${id}'`))[0].Status;
    const before = await status();
    const held = await run('call', 'support', 'update_case_status', '--args', JSON.stringify({ id, Status: 'Closed' }));
    await run('approve', held.id);
    expect(await status()).toBe('Closed');
    await run('approve', (await run('undo', held.id)).id);
    expect(await status()).toBe(before);
  } finally {
    await workspace.close();
  }
});

test('the README lists every page, and every relative link leads to a file', () => {
  expect(pages.filter((page) => !readme.includes(`(${page})`))).toEqual([]);
  const broken = ['README.md', 'CONTRIBUTING.md', ...pages].flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/\]\(([\w./-]+)(?:#[\w-]+)?\)/g)]
      .filter(([, target]) => !existsSync(join(dirname(page), target)))
      .map(([, target]) => `${page}: ${target}`),
  );
  expect(broken).toEqual([]);
});
