import { beforeAll, expect, test } from 'vitest';
import { useServer } from '../../test/support/server.ts';
import { tryTool } from './try-tool.ts';

const site = useServer({ definitions: '' });
let admin;
beforeAll(async () => {
  admin = await site.browser('admin');
});

const common = { tool: 'unsaved', description: 'Not saved.' };
const read = (query) => ({ ...common, kind: 'soql-template', query, scope: { channels: ['chat'], agents: ['other'] } });
const attempt = async (definition, args = {}) => (await admin.post('/api/builder/try', { definition, args })).body;

test('an unsaved read runs as it now stands, and is recorded', async () => {
  expect((await attempt(read('SELECT Subject FROM Case LIMIT 1'))).call.text).toContain('Subject');
  const { call } = await attempt(read('SELECT Industry FROM Account LIMIT 1'));
  expect(call).toMatchObject({ status: 'succeeded', text: expect.stringContaining('Industry') });
  expect((await admin.get('/api/audit')).text).toContain(call.id);
});

test('a Flow that is declared a read runs too', async () => {
  const [{ Id }] = (await (await site.reins.signIn()).org.query('SELECT Id FROM Account LIMIT 1')).records;
  const { call } = await attempt(
    { ...common, kind: 'flow', flow: 'Account_Summary', category: 'read' },
    { accountId: Id },
  );
  expect(call.status, call.text).toBe('succeeded');
});

test('an action gives a card, and no call', async () => {
  const before = (await admin.get('/api/calls')).body;
  const create = { ...common, kind: 'record-action', object: 'Case', operation: 'create', fields: { Subject: {} } };
  expect(JSON.stringify((await attempt(create, { Subject: 'Only a trial' })).card)).toContain('Only a trial');
  expect((await admin.get('/api/calls')).body).toEqual(before);
});

test('it is refused to anyone but an admin, and under a stop', async () => {
  const definition = read('SELECT Id FROM Case');
  const asRep = await tryTool(site.reins.gate, { userId: site.org.users.rep.id, definition, args: {} });
  expect(asRep.call.error.code).toBe('not_in_audience');
  await admin.post('/api/stop', { scope: 'all' });
  expect((await attempt(definition)).call.status).toBe('refused');
});
