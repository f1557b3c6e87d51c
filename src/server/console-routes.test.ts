import { expect, test } from 'vitest';
import { useServer } from '../../test/support/server.ts';

const site = useServer({ definitions: 'agent: test\ntools: [create_records, update_records]' });

test('outside the demo, nobody can choose a user to be', async () => {
  expect((await site.nobody.get('/api/session')).body).toEqual({ signedIn: false, demoUsers: [] });
  expect((await site.nobody.post('/auth/demo?role=admin', undefined, { origin: site.url })).status).toBe(404);
});

test("a card's records are shown as they are now, and a new record goes to the row that is most like it", async () => {
  const admin = await site.browser('admin');
  const propose = async (tool, records) =>
    (await admin.post('/api/agents/test/calls', { tool, args: { object: 'Contact', records } })).body;
  const send = ({ id, card }) => admin.post(`/api/calls/${id}/approve`, { digest: card.digest });
  const present = async ({ id }) => (await admin.get(`/api/calls/${id}/present`)).body;
  const people = ['Ash', 'Birch'].map((LastName) => ({ LastName, Title: 'Buyer' }));

  const both = await propose('create_records', people);
  expect(await present(both)).toEqual([null, null]);
  await send(await propose('create_records', [people[1]]));
  const [ash, birch] = await present(both);
  expect([ash, birch.values]).toEqual([null, people[1]]);

  const update = await propose('update_records', [{ Id: birch.id, Title: 'Chef' }]);
  expect(await present(update)).toEqual([{ id: birch.id, values: { Title: 'Buyer' } }]);
  await send(update);
  expect(await present(update)).toEqual([{ id: birch.id, values: { Title: 'Chef' } }]);
});
