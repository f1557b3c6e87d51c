import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { sql } from 'kysely';
import { describe, expect, onTestFinished, test } from 'vitest';
import { newSchema, POSTGRES } from '../../test/support/home.ts';
import { verifyAudit } from './audit-verify.ts';
import { MIGRATIONS } from './migrations/list.ts';
import { openStore } from './store.ts';

async function open(databaseUrl) {
  const store = await openStore({ home: 'unused', databaseUrl });
  onTestFinished(() => store.close());
  return store;
}

const note = (store) => store.commit((tx) => tx.audit({ type: 'test', payload: {} }));

/** A relay in front of the database, which can be cut and mended. */
async function relay(target) {
  const url = new URL(target);
  const [port, host] = [Number(url.port || 5432), url.hostname];
  const sockets = new Set();
  const state = { cut: false };
  const server = createServer((near) => {
    if (state.cut) return near.destroy();
    const far = connect(port, host);
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}));
    near.pipe(far).pipe(near);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  url.host = `127.0.0.1:${server.address().port}`;
  const cut = (value) => {
    state.cut = value;
    if (value) for (const socket of sockets) socket.destroy();
  };
  return { url: url.href, cut };
}

test('an address that is not PostgreSQL is refused, and its password is not repeated', async () => {
  const refusal = await openStore({ home: 'unused', databaseUrl: 'mysql://ana:hunter2@db' }).catch((error) => error);
  expect(refusal.problem.code).toBe('invalid_setting');
  expect(JSON.stringify(refusal.problem)).not.toContain('hunter2');
});

describe.runIf(POSTGRES)('on PostgreSQL', () => {
  test('nodes that start together migrate once', async () => {
    const url = await newSchema();
    const [{ db }] = await Promise.all([url, url, url, url].map(open));
    expect((await sql`select name from migrations`.execute(db)).rows).toHaveLength(Object.keys(MIGRATIONS).length);
  });

  test('reads and commits fail clearly while the database is away, and work again by themselves', async () => {
    const { url, cut } = await relay(await newSchema());
    const store = await open(url);
    await note(store);
    cut(true);
    const away = { problem: { code: 'database_unavailable' } };
    await expect(note(store)).rejects.toMatchObject(away);
    await expect(store.db.selectFrom('calls').selectAll().execute()).rejects.toMatchObject(away);
    await expect(open(url)).rejects.toMatchObject(away);
    cut(false);
    await note(store);
    expect(await verifyAudit(store)).toMatchObject({ intact: true, entries: 2 });
  });

  test('a node that freezes while it holds the head loses it, and what it wrote', async () => {
    const url = await newSchema();
    const [frozen, other] = await Promise.all([open(url), open(url)]);
    const stuck = frozen.commit(async (tx) => {
      tx.audit({ type: 'frozen', payload: {} });
      await note(other);
    });
    await expect(stuck).rejects.toMatchObject({ problem: { code: 'database_unavailable' } });
    expect(await other.db.selectFrom('audit').select('type').execute()).toEqual([{ type: 'test' }]);
  });

  test("a node keeps the database's time rather than its own", async () => {
    const url = new URL(await newSchema());
    const ahead = "select pg_catalog.clock_timestamp() + interval '1 hour'";
    const create = `create function clock_timestamp() returns timestamptz language sql as $$ ${ahead} $$`;
    await (await open(url.href)).commit((tx) => sql.raw(create).execute(tx.db));
    url.searchParams.set('options', `${url.searchParams.get('options')},pg_catalog`);
    expect(((await open(url.href)).clock() - Date.now()) / 3_600_000).toBeCloseTo(1, 1);
  });
});
