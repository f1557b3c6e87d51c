import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startPracticeOrg } from '../../practice-org/index.ts';
import { clientOf, cookiesFrom } from '../../test/support/server.ts';
import { openReins } from '../app/reins.ts';
import { readSettings } from '../app/settings.ts';
import { applyDefinitions } from '../definitions/apply.ts';
import { startServer } from '../server/server.ts';
import { ApprovalPage } from './approval-page.ts';

const home = mkdtempSync(join(tmpdir(), 'reins-'));
let [org, reins, userId] = [undefined, undefined, ''];

beforeAll(async () => {
  org = await startPracticeOrg();
  reins = await openReins(readSettings({ REINS_HOME: home, REINS_ORG_URL: org.url }));
  const admin = await reins.signIn(org.users.admin.token);
  userId = admin.user.id;
  await applyDefinitions(reins.store, admin.org, [{ path: 'a.yaml', text: '{ agent: a, tools: [create_records] }' }]);
});

afterAll(async () => {
  await Promise.all([reins.close(), org.close()]);
  rmSync(home, { recursive: true });
});

async function hold(subject) {
  const opened = [];
  const page = new ApprovalPage(reins, { userId, home, env: {}, open: async (url) => opened.push(url) });
  onTestFinished(() => page.close());
  const args = { object: 'Case', records: [{ Subject: subject }] };
  const call = await page.linked(
    await reins.gate.call({ userId, agent: 'a', channel: 'mcp', tool: 'create_records', args }),
  );
  return { call, opened, links: call.text.match(/http:\S+/g) };
}

test('with no server, the link leads to one on loopback, where only the window on the desktop can approve', async () => {
  const { call, opened, links } = await hold('Loopback');
  const { origin, pathname } = new URL(links[0]);
  const approve = (client) => client.post(`/api/calls/${call.id}/approve`, { digest: call.card.digest });
  const withLink = clientOf(origin, { origin });
  const asked = await withLink.post(`/auth/login?next=${pathname}`);
  expect([asked.status, cookiesFrom(asked), asked.text.includes('ticket')]).toEqual([200, '', false]);
  expect((await approve(withLink)).status).toBe(401);

  const [, signInLink] = readFileSync(new URL(opened[0]), 'utf8').match(/url=([^"]+)/);
  const entered = await withLink.post(signInLink.slice(origin.length));
  expect(entered.headers.get('location')).toBe(`/approvals/${call.id}`);
  expect((await approve(clientOf(origin, { origin, cookie: cookiesFrom(entered) }))).body.status).toBe('succeeded');
});

test("the link leads to the home's server while that runs", async () => {
  const elsewhere = await openReins(readSettings({ REINS_HOME: home }));
  const server = await startServer(elsewhere);
  const { call, links } = await hold('Served');
  await server.close();
  await elsewhere.close();
  expect(links).toEqual([`${server.url}/approvals/${call.id}`]);
  expect((await hold('Served')).links).not.toEqual(links);
});
