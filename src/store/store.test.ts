import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sql } from 'kysely';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { openAttachment, saveAttachment } from './attachments.ts';
import { verifyAudit } from './audit-verify.ts';
import { openStore } from './store.ts';

let home;
let store;
beforeEach(async () => {
  home = mkdtempSync(join(tmpdir(), 'reins-store-'));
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
