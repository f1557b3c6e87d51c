import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { useHarness } from '../../../test/support/harness.ts';
import { HOUR, MINUTE } from '../../core/clock.ts';
import { noticeSender } from './notices.ts';

const SECRET = Buffer.alloc(32, 7).toString('base64');
const SERVER = 'https://reins.example.com';
const h = useHarness({ definitions: '{ agent: test, prompt: Test., tools: [create_records] }' });

const [posts, mails] = [[], []];
let status;
const webhook = createServer(async (request, response) => {
  posts.push(new Webhook(SECRET).verify(await text(request), request.headers));
  response.writeHead(status).end();
});
const smtp = new SMTPServer({
  disabledCommands: ['AUTH', 'STARTTLS'],
  disableReverseLookup: true,
  async onData(stream, { envelope }, done) {
    mails.push({ to: envelope.rcptTo.map(({ address }) => address), body: await text(stream) });
    done();
  },
});
let env;
const round = (settings = env) => noticeSender(h, settings)(SERVER);
const propose = (LastName) => h.as('admin').call('create_records', { object: 'Contact', records: [{ LastName }] });

beforeAll(async () => {
  await Promise.all(
    [webhook.listen(0, '127.0.0.1'), smtp.listen(0, '127.0.0.1')].map((server) => once(server, 'listening')),
  );
  env = { REINS_WEBHOOK_URL: `http://127.0.0.1:${webhook.address().port}/hook`, REINS_WEBHOOK_SECRET: SECRET };
});
beforeEach(async () => {
  status = 204;
  await round();
  posts.length = 0;
});
afterAll(() => {
  webhook.close().closeAllConnections();
  smtp.close();
});

test('a held call, an unknown outcome and a stop each give one signed notice without record data', async () => {
  const held = await propose('Quintanilha');
  await Promise.all([round(), round()]);
  h.org.fault({ kind: 'drop-after-commit', on: 'write' });
  await h.as('admin').approve(held);
  await round();
  await h.gate.stop({ scope: 'all', by: 'operator', reason: 'Quintanilha' });
  await h.gate.resume({ scope: 'all', by: 'operator' });
  await round();
  const link = `${SERVER}/approvals/${held.id}`;
  expect(posts).toMatchObject([
    { type: 'call.pending', callId: held.id, link },
    { type: 'call.unknown', link },
    { type: 'stop.set' },
  ]);
  expect(JSON.stringify(posts)).not.toContain('Quintanilha');
});

test('a call that was decided first gives none', async () => {
  await h.as('admin').deny(await propose('Denied'));
  await round();
  expect(posts).toEqual([]);
});

test('a failed delivery is tried again under the same id, and given up in the end', async () => {
  const logged = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  status = 500;
  await propose('Retried');
  await round();
  await round();
  expect(posts).toHaveLength(1);
  for (const wait of [MINUTE, ...Array(7).fill(2.2 * HOUR), 5 * HOUR]) {
    h.advance(wait);
    await round();
  }
  logged.mockRestore();
  expect(posts.map(({ id }) => id)).toEqual(Array(9).fill(posts[0].id));
  expect(
    await h.store.db.selectFrom('audit').select('type').where('type', '=', 'notice.abandoned').execute(),
  ).toHaveLength(1);
});

test('email goes to the list and to the requester', async () => {
  const held = await propose('Quintanilha');
  await round({
    REINS_SMTP_URL: `smtp://127.0.0.1:${smtp.server.address().port}`,
    REINS_NOTICE_FROM: 'reins@example.com',
    REINS_NOTICE_TO: 'admins@example.com, requester',
  });
  expect(mails).toEqual([
    {
      to: ['admins@example.com', (await h.reader().user()).email],
      body: expect.stringContaining(`/approvals/${held.id}`),
    },
  ]);
  expect(mails[0].body).not.toContain('Quintanilha');
});

test.each([
  [{ REINS_WEBHOOK_URL: 'http://hooks.example.com', REINS_WEBHOOK_SECRET: SECRET }, 'HTTPS'],
  [{ REINS_WEBHOOK_URL: 'https://hooks.example.com' }, 'REINS_WEBHOOK_SECRET'],
  [{ REINS_SMTP_URL: 'mail.example.com' }, 'REINS_SMTP_URL'],
  [{ REINS_SMTP_URL: 'smtp://mail.example.com' }, 'REINS_NOTICE_FROM'],
])('%j is refused at the start', (settings, named) => {
  expect(() => noticeSender(h, settings)).toThrow(named);
});
