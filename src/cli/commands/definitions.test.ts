import { appendFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startPracticeOrg } from '../../../practice-org/index.ts';
import { reins } from '../../../test/support/cli.ts';

const scratch = mkdtempSync(join(tmpdir(), 'reins-'));
let org: Awaited<ReturnType<typeof startPracticeOrg>>;
beforeAll(async () => {
  org = await startPracticeOrg();
});
afterAll(async () => {
  await org.close();
  rmSync(scratch, { recursive: true });
});

const offline = (home) => ({ REINS_HOME: join(scratch, home) });
const online = (home) => ({ ...offline(home), REINS_ORG_URL: org.url, REINS_ORG_TOKEN: org.users.admin.token });
function write(name, content) {
  const path = join(scratch, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

test("the demo's agents apply, export and apply again, unchanged here and the same elsewhere", async () => {
  const first = await reins(['apply', 'demo/agents', '--json'], online('first'));
  expect(first.json).toMatchObject({ errors: [], warnings: [], drafts: [] });
  const folder = join(scratch, 'bundle');
  await reins(['export', folder], offline('first'));
  expect((await reins(['apply', folder], online('first'))).stdout).toBe(
    `Applied: ${first.json.changes.length} unchanged.\n`,
  );
  const second = await reins(['apply', folder, '--json'], online('second'));
  expect(second.json.changes).toEqual(expect.arrayContaining(first.json.changes));
});

test('check says when it had no org, finds more with one, and saves nothing', async () => {
  const file = write('typo.yaml', 'tool: t\nkind: soql-template\ndescription: Cases.\nquery: SELECT Subjct FROM Case');
  expect(await reins(['check', file], offline('check'))).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('only their shape'),
  });
  expect(await reins(['check', file], online('check'))).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`${file}:4: tool t:`),
  });
  expect((await reins(['apply', file, '--json'], online('check'))).json.errors).toMatchObject([{ file, line: 4 }]);
  expect((await reins(['export', join(scratch, 'none'), '--json'], offline('check'))).json.written).toEqual([]);
});

test('export removes what is retired, and keeps edits unless forced', async () => {
  const folder = join(scratch, 'edited');
  await reins(['apply', write('two.yaml', 'agent: a\n---\nagent: b')], online('export'));
  await reins(['export', folder], offline('export'));
  await reins(['apply', write('one.yaml', 'agent: a\nprompt: New'), '--prune'], online('export'));
  expect((await reins(['export', folder], offline('export'))).code).toBe(0);
  expect(existsSync(join(folder, 'agents/b.yaml'))).toBe(false);

  const file = join(folder, 'agents/a.yaml');
  appendFileSync(file, 'maxTools: 5\n');
  expect((await reins(['export', folder, '--json'], offline('export'))).json.error.code).toBe('would_overwrite');
  expect(readFileSync(file, 'utf8')).toContain('maxTools');
  await reins(['export', folder, '--force'], offline('export'));
  expect(readFileSync(file, 'utf8')).toBe('agent: a\nprompt: New\n');
});

test('a folder is read as Windows saves it, without its hidden and other files', async () => {
  const prompt = 'Você ajuda a equipe de operações, e não apaga informações.';
  const text = (name) => `agent: ${name}\r\nprompt: ${prompt}\r\n`;
  write('windows/a.YML', Buffer.from(`\uFEFF${text('a')}`, 'utf16le'));
  write('windows/deep/b.yaml', Buffer.from(text('b'), 'latin1'));
  write('windows/empty.yaml', '');
  write('windows/.github/ci.yaml', 'on: push');
  write('windows/notes.txt', ':');
  const { changes, errors } = (await reins(['check', join(scratch, 'windows'), '--json'], offline('windows'))).json;
  expect([errors, changes.map(({ after }) => after.prompt)]).toEqual([[], [prompt, prompt]]);
});

test('a path that is not there is named', async () => {
  const { code, stderr } = await reins(['apply', 'no/such/folder'], online('missing'));
  expect([code, stderr]).toEqual([1, expect.stringContaining('Cannot read no/such/folder: there is no such file')]);
});
