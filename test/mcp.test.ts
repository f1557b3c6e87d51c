import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { CASE_AGENT } from './support/case-agent.ts';
import { reins, reinsProcess } from './support/cli.ts';
import { callOf, startWorkspace, type Workspace } from './support/workspace.ts';

const MORE = `
---
agent: desk
prompt: You work on the record in view.
tools: [this_case, add_contacts]
audience: everyone
---
tool: this_case
kind: soql-template
description: Show the case that the user is looking at.
query: SELECT Id, Subject FROM Case WHERE Id = :record.id
---
tool: add_contacts
kind: file-mapping
description: Create contacts from a list.
object: Contact
operation: insert
columns: { Surname: LastName }
`;

let space: Workspace;
let cases: string[];

beforeAll(async () => {
  space = await startWorkspace(CASE_AGENT + MORE);
  cases = (await space.query("SELECT Id FROM Case WHERE Status = 'New' AND Subject LIKE '%burrs%'")).map(
    ({ Id }) => Id,
  );
});
beforeEach(() => space.org.reset());
afterAll(() => space.close());

const caller =
  (client) =>
  async (name: string, args = {}, _meta = undefined) =>
    callOf(await client.callTool({ name, arguments: args, _meta }));

test.each([
  ['auto', '2026-07-28'],
  ['legacy', '2025-11-25'],
] as const)(
  'a client in %s mode reads and proposes, a person approves, and it learns the outcome',
  async (mode, revision) => {
    const client = await space.mcp(['support'], 'support', mode);
    const call = caller(client);
    expect(client.getNegotiatedProtocolVersion()).toBe(revision);
    const { tools } = await client.listTools();
    expect(Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations]))).toMatchObject({
      new_cases: { readOnlyHint: true },
      set_status: { readOnlyHint: false, destructiveHint: true, openWorldHint: false },
      open_case: { readOnlyHint: false, destructiveHint: false },
      check_call: { readOnlyHint: true },
    });
    expect(await call('new_cases', { topic: 'burrs' })).toMatchObject({
      isError: false,
      text: expect.stringContaining(cases[0].slice(0, 15)),
    });
    expect(await call('delete_records', { ids: cases })).toMatchObject({ isError: true, status: 'refused' });

    const held = await call('set_status', { id: cases[0], Status: 'Working' });
    expect(held).toMatchObject({
      isError: false,
      status: 'pending',
      text: expect.stringContaining(`reins approve ${held.id}`),
    });
    expect(space.org.ledger()).toEqual([]);
    expect((await reins(['approve', held.id], space.env('support'))).code).toBe(0);
    expect(space.org.ledger()).toHaveLength(1);
    const outcome = await call('check_call', { id: held.id });
    expect(outcome.isError).toBe(false);
    expect(outcome.text).toContain((await reins(['calls', held.id, '--json'], space.env('support'))).json.text);
    await client.close();
  },
);

test('a wrong agent ends the server with the reason, and nothing on standard output', async () => {
  expect(await reins(['mcp', 'suport'], space.env('support'))).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('Did you mean support?'),
  });
});

test('a record that the operator fixed cannot be swapped by the client', async () => {
  const call = caller(await space.mcp(['desk', '--record', cases[0]], 'admin', 'legacy'));
  expect((await call('this_case')).text).toContain(cases[0].slice(0, 15));
  expect(await call('this_case', {}, { 'reins/record': cases[1] })).toMatchObject({ isError: true });
});

describe('one connection', () => {
  let client;
  let call;

  beforeAll(async () => {
    const shared = join(space.folder, 'shared');
    mkdirSync(shared);
    for (const path of ['shared/people.csv', 'shared/.hidden.csv', 'shared-not.csv']) {
      writeFileSync(join(space.folder, path), 'Surname\nFictional\n');
    }
    symlinkSync(join(space.folder, 'shared-not.csv'), join(shared, 'link.csv'));
    client = await space.mcp(['desk', '--files', shared], 'admin', 'legacy');
    call = caller(client);
  });

  test('names its context record in _meta', async () => {
    const names = async (_meta?: object) => (await client.listTools({ _meta })).tools.map(({ name }) => name);
    expect(await names()).not.toContain('this_case');
    expect(await names({ 'reins/record': cases[1] })).toContain('this_case');
    expect((await call('this_case', {}, { 'reins/record': cases[1] })).text).toContain(cases[1].slice(0, 15));
    expect((await call('this_case', {}, { 'reins/record': 7 })).text).toContain('invalid_meta');
  });

  test('passes a file of the shared folder by name, and gets the first call back for the same key', async () => {
    const held = await call('add_contacts', { file: 'people.csv' }, { 'reins/key': 'k1' });
    expect((await reins(['approve', held.id], space.env('admin'))).code).toBe(0);
    const again = await call('add_contacts', { file: 'people.csv' }, { 'reins/key': 'k1' });
    expect(again).toMatchObject({ id: held.id, status: 'succeeded' });
    expect(await space.query("SELECT Id FROM Contact WHERE LastName = 'Fictional'")).toHaveLength(1);
  });

  test('can name no other file', async () => {
    for (const file of ['../shared-not.csv', join(space.folder, 'shared-not.csv'), 'link.csv', '.hidden.csv', '.']) {
      expect(await call('add_contacts', { file })).toMatchObject({
        status: 'refused',
        text: expect.stringContaining('["people.csv"]'),
      });
    }
  });

  test('hears that its tools changed', async () => {
    const told = new Promise((resolve) => client.setNotificationHandler('notifications/tools/list_changed', resolve));
    await space.apply(CASE_AGENT + MORE.replace('[this_case,', '[new_cases, this_case,'));
    await told;
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain('new_cases');
  });

  test('is stopped from another process, which has no token, while the org answers nothing', async () => {
    const read = () => call('this_case', {}, { 'reins/record': cases[1] });
    space.org.fault({ kind: 'stall', times: 1000 });
    expect((await reinsProcess(['stop', '--agent', 'desk'], { REINS_HOME: space.home })).code).toBe(0);
    expect(await read()).toMatchObject({ status: 'refused', text: expect.stringContaining('stopped') });
    expect((await reins(['resume', '--agent', 'desk'], { REINS_HOME: space.home })).code).toBe(0);
    space.org.reset();
    expect((await read()).status).toBe('succeeded');
  });
});
