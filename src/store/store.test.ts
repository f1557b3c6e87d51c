import { rmSync } from 'node:fs';
import { sql } from 'kysely';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { newHome, POSTGRES } from '../../test/support/home.ts';
import { openAttachment, saveAttachment } from './attachments.ts';
import { verifyAudit } from './audit-verify.ts';
import { openStore } from './store.ts';

let home;
let store;
beforeEach(async () => {
  home = await newHome();
  store = await openStore({ home });
});
afterEach(async () => {
  await store.close();
  rmSync(home, { recursive: true });
});

const note = (n) => store.commit((tx) => tx.audit({ type: 'test', payload: { n } }));
const settings = async () => (await store.db.selectFrom('settings').select('name').execute()).map(({ name }) => name);

describe('commits', () => {
  test('work that throws leaves nothing behind, and its neighbours in the group commit', async () => {
    const write = (name, fail) =>
      store.commit(async (tx) => {
        await tx.db.insertInto('settings').values({ name, value: '' }).execute();
        tx.append('settings', { name: `${name}-appended`, value: '' });
        tx.audit({ type: 'test', payload: { name } });
        tx.advanceEpoch();
        if (fail) throw new Error('no');
      });
    const results = await Promise.allSettled([write('a'), write('b', true), write('c')]);
    expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
    expect((await settings()).sort()).toEqual(['a', 'a-appended', 'c', 'c-appended']);
    expect(await store.epoch()).toBe(2);
    expect(await verifyAudit(store)).toMatchObject({ intact: true, entries: 2 });
  });

  test('a row that the database refuses fails only the work that appended it', async () => {
    const append = (name) =>
      store.commit((tx) => {
        tx.append('settings', { name, value: '' });
        tx.audit({ type: 'test', payload: { name } });
      });
    await append('taken');
    const results = await Promise.allSettled(['a', 'b', 'taken', 'c', 'd'].map(append));
    expect(results.map(({ status }) => status === 'fulfilled')).toEqual([true, true, false, true, true]);
    expect((await settings()).sort()).toEqual(['a', 'b', 'c', 'd', 'taken']);
    expect(await verifyAudit(store)).toMatchObject({ intact: true, entries: 5 });
  });

  test.each(['nul\0inside', 'half a pair \ud83d'])(
    'text such as %j breaks neither a commit nor the chain',
    async (text) => {
      await store.commit((tx) => {
        tx.append('settings', { name: text, value: text });
        tx.audit({ type: 'test', userId: text, agent: text, tool: text, callId: text, payload: { text } });
      });
      expect(await store.db.selectFrom('settings').selectAll().where('name', '=', text).execute()).toHaveLength(1);
      const { payload } = await store.db.selectFrom('audit_payloads').selectAll().executeTakeFirst();
      expect(JSON.parse(payload)).toEqual({ text });
      expect(await verifyAudit(store)).toMatchObject({ intact: true, entries: 1 });
    },
  );

  test('big numbers and sums come back as numbers, and text sorts by its bytes', async () => {
    await note(1);
    await store.commit((tx) => ['b', 'B', '_', 'a'].map((name) => tx.append('settings', { name, value: '' })));
    const { at } = await store.db
      .selectFrom('audit')
      .select(({ fn }) => fn.sum('at').as('at'))
      .executeTakeFirst();
    expect(at).toBeGreaterThan(2 ** 32);
    const sorted = await store.db.selectFrom('settings').select('name').orderBy('name').execute();
    expect(sorted.map(({ name }) => name).join('')).toBe('B_ab');
  });

  test.skipIf(POSTGRES)(
    'a full disk fails the whole group clearly, and commits work again once there is room',
    async () => {
      const limit = (pages) => store.commit((tx) => sql.raw(`pragma max_page_count = ${pages}`).execute(tx.db));
      await limit(1);
      const large = store.commit((tx) => {
        tx.append('settings', { name: 'large', value: 'x'.repeat(1_000_000) });
        tx.audit({ type: 'test', payload: {} });
      });
      for (const { reason } of await Promise.allSettled([large, note(1)])) expect(reason.message).toContain('is full');
      await limit(1_000_000);
      await note(2);
      expect(await verifyAudit(store)).toMatchObject({ intact: true, entries: 1 });
    },
  );

  test('work that swallows the failure of a query does not take its neighbours down', async () => {
    const insert = (tx, name) => tx.db.insertInto('settings').values({ name, value: '' }).execute();
    await Promise.allSettled([
      store.commit((tx) => insert(tx, 'a')),
      store.commit((tx) => insert(tx, 'a').catch(() => {})),
      store.commit((tx) => insert(tx, 'b')),
    ]);
    expect((await settings()).sort()).toEqual(['a', 'b']);
  });

  test('a reader sees nothing of a commit under way', async () => {
    const during = await store.commit(async (tx) => {
      await tx.db.insertInto('settings').values({ name: 'a', value: '' }).execute();
      return settings();
    });
    expect([during, await settings()]).toEqual([[], ['a']]);
  });

  test('two stores on one database keep one chain', async () => {
    const other = await openStore({ home });
    const both = Array.from({ length: 300 }, (_, n) =>
      (n % 2 ? store : other).commit((tx) => tx.audit({ type: 'test', payload: { n } })),
    );
    await Promise.all(both);
    await other.close();
    expect(await verifyAudit(store)).toMatchObject({ intact: true, entries: 300 });
  });

  test('a database from a newer release is refused', async () => {
    await store.commit((tx) => sql`insert into migrations (name) values ('later')`.execute(tx.db));
    await expect(openStore({ home })).rejects.toMatchObject({ problem: { code: 'database_too_new' } });
  });
});

describe('audit verify', () => {
  test.each([
    ['an edited entry', "update audit set user_id = 'x' where seq = 3", 3],
    ['an edited payload', "update audit_payloads set payload = '{}' where seq = 3", 3],
    ['a dropped payload', 'delete from audit_payloads where seq = 2', 2],
    ['a dropped entry', 'delete from audit where seq = 3', 3],
    ['a moved entry', 'update audit set seq = 9 where seq = 2', 2],
    ['a cut tail', 'delete from audit where seq > 3', 4],
    ['a head wound back', 'update head set seq = 3, hash = (select hash from audit where seq = 3)', 4],
  ])('finds %s', async (_, tampering, brokenAt) => {
    await Promise.all([1, 2, 3, 4, 5].map(note));
    await store.commit((tx) => sql.raw(tampering).execute(tx.db));
    expect(await verifyAudit(store)).toMatchObject({ intact: false, brokenAt });
  });
});

describe('attachments', () => {
  test('come back whole, to their owner alone, under one handle', async () => {
    const bytes = Buffer.alloc(2_500_000, 'abc');
    const pieces = [bytes.subarray(0, 1_200_000), bytes.subarray(1_200_000)];
    const file = await saveAttachment(store, 'ana', '/some/folder/list.csv', pieces);
    const read = [];
    for await (const chunk of file.chunks()) read.push(chunk);
    expect(Buffer.concat(read).equals(bytes)).toBe(true);
    expect(file.name).toBe('list.csv');
    expect((await saveAttachment(store, 'ana', 'list.csv', [bytes])).handle).toBe(file.handle);
    await expect(openAttachment(store, 'bo', file.handle)).rejects.toThrow('no file');
  });
});
