import { tmpdir } from 'node:os';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { reins, reinsProcess } from './support/cli.ts';
import { loginAs } from './support/sign-in.ts';
import { callOf, startWorkspace, type Workspace } from './support/workspace.ts';

let space: Workspace;
beforeAll(async () => {
  space = await startWorkspace('{ agent: desk, audience: everyone, tools: [create_records] }');
});
afterAll(() => space.close());

test('the printed entry holds no secret after a login, outlives the token, and links a held call to a page', async () => {
  const env = { REINS_HOME: space.home };
  await loginAs('support', ['--url', space.org.url], env);
  const { desk } = (await reinsProcess(['mcp', 'desk', '--print-config'], env)).json.mcpServers;
  expect(desk.env).toEqual(env);

  space.org.expireTokens();
  const client = new Client({ name: 'test', version: '1.0.0' });
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport({ ...desk, cwd: tmpdir(), stderr: 'ignore' }));
  const args = { object: 'Case', records: [{ Subject: 'Held' }] };
  const { id, text } = callOf(await client.callTool({ name: 'create_records', arguments: args }));
  const link = new URL(text.match(/http:\S+/)[0]);
  expect([link.pathname, (await fetch(new URL(`/api/calls/${id}`, link))).status]).toEqual([`/approvals/${id}`, 401]);
});

test.each([
  ['cursor', 'mcpServers'],
  ['vscode', 'servers'],
])('the entry for %s is under %s, and a token in it is pointed out', async (host, key) => {
  const { json, stderr } = await reins(['mcp', 'desk', '--print-config', host], space.env('admin'));
  expect(json[key].desk.env).toEqual(space.env('admin'));
  expect(stderr).toContain('It holds REINS_ORG_TOKEN');
});

test('no entry is printed for an agent that is not there', async () => {
  const { code, stdout } = await reins(['mcp', 'dsek', '--print-config'], space.env('admin'));
  expect([code, stdout]).toEqual([1, '']);
});
