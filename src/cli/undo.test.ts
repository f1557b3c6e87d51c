import { expect, test } from 'vitest';
import { reins } from '../../test/support/cli.ts';
import { useServer } from '../../test/support/server.ts';

const site = useServer({ definitions: 'agent: test\naudience: everyone\ntools: [create_records]' });
const run = (...args) => reins(args, site.env);

async function newCase(Subject) {
  const support = await site.browser('support');
  const args = { object: 'Case', records: [{ Subject }] };
  const { id, card } = (await support.post('/api/agents/test/calls', { tool: 'create_records', args })).body;
  return (await support.post(`/api/calls/${id}/approve`, { digest: card.digest })).body;
}

test('undo shows its card, and approve sends it', async () => {
  await newCase('Mistake');
  const { code, stdout } = await run('undo', '--agent', 'test', '--from', '5m');
  expect([code, stdout]).toEqual([0, expect.stringMatching(/Undo: Create Case Mistake[\s\S]*Delete Case/)]);
  expect((await run('approve', /reins approve (\w+)/.exec(stdout)[1], '--json')).json.text).toContain('deleted Case');
  expect((await run('undo', '--agent', 'test', '--from', '2020-01-01 09:00')).code).toBe(1);
});

test.each([[[]], [['id', '--agent', 'test']], [['--agent', 'test']], [['--agent', 'test', '--from', '2027-02-30']]])(
  'undo %j is not understood',
  async (args) => expect((await run('undo', ...args, '--json')).json.error.code).toBe('invalid_usage'),
);

test("an admin's key reaches other people's calls only with the scope audit", async () => {
  const body = { callId: (await newCase('Another')).id };
  const undoWith = async (scopes) => (await (await site.key('admin', { scopes })).post('/api/undo', body)).body;
  expect((await undoWith(['approve'])).error.code).toBe('call_not_found');
  expect((await undoWith(['approve', 'audit'])).card.undoes).toEqual([body.callId]);
});
