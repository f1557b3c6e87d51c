import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { reins } from '../../test/support/cli.ts';
import { COMMANDS } from './commands/list.ts';

const env = { REINS_HOME: mkdtempSync(join(tmpdir(), 'reins-')) };
afterAll(() => rmSync(env.REINS_HOME, { recursive: true }));

test.each(COMMANDS)('$name has help', async ({ name, summary }) => {
  const { code, stdout } = await reins([...name.split(' '), '--help'], env);
  expect(code).toBe(0);
  expect(stdout.replace(/\s+/g, ' ')).toContain(summary);
});

test.each([
  [['aprove', 'x'], 'invalid_usage', 'Did you mean approve?'],
  [['call', 'support'], 'invalid_usage', 'reins call --help'],
  [['call', 'a', 'b', '--args', '{id: 1}'], 'invalid_usage', '--args is not JSON'],
  [['call', 'a', 'b', '--args', '[]'], 'invalid_usage', 'not a JSON object'],
  [['call', 'a', 'b'], 'not_signed_in', 'REINS_ORG_TOKEN'],
  [['calls', '--limit', '1e3'], 'invalid_usage', 'from 1 to 200'],
  [['calls', '--status', 'held'], 'invalid_usage', 'pending'],
  [['settle', 'x', 'done'], 'invalid_usage', 'succeeded, partial, failed'],
  [['stop', '--agent', 'a', '--tool', 'b'], 'invalid_usage', 'once for each'],
  [['stop', '--agent', ''], 'unknown_agent', 'stop everything'],
  [['stop', '--profile', '../other'], 'invalid_profile', 'letters, digits'],
])('%j says what to do, as one JSON value or on standard error', async (args, code, advice) => {
  const scripted = await reins([...args, '--json'], env);
  expect(scripted).toMatchObject({ code: 1, stderr: '', json: { error: { code } } });
  expect(scripted.stdout).toContain(advice);
  const typed = await reins(args, env);
  expect([typed.code, typed.stdout]).toEqual([1, '']);
  expect(typed.stderr).toContain(advice);
});

test('help and the version are JSON too, when that is asked for', async () => {
  expect((await reins(['--json', '--help'], env)).json.help).toContain('Usage: reins');
  expect((await reins(['--version', '--json'], env)).json.version).toMatch(/^\d+\.\d+/);
});

test('a profile has stops of its own, and says how to lift them', async () => {
  const stopped = await reins(['stop', '--profile', 'sandbox'], env);
  expect(stopped.stdout).toContain('reins resume --profile sandbox');
  expect(readdirSync(join(env.REINS_HOME, 'profiles'))).toEqual(['sandbox']);
  expect((await reins(['resume', '--json'], env)).json).toEqual({ lifted: false, stops: [] });
  expect((await reins(['--profile', 'sandbox', 'resume', '--json'], env)).json).toEqual({ lifted: true, stops: [] });
});

test('a home that cannot be used is named', async () => {
  const { json } = await reins(['stop', '--json'], { REINS_HOME: join(import.meta.filename, 'home') });
  expect(json.error).toMatchObject({ code: 'home_unusable', next: expect.stringContaining('REINS_HOME') });
});
