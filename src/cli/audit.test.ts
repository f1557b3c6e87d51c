import { createPublicKey, generateKeyPairSync, verify } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, onTestFinished, test, vi } from 'vitest';
import { reins } from '../../test/support/cli.ts';
import { startTestServer, useServer } from '../../test/support/server.ts';
import { chainHash } from '../store/audit-chain.ts';
import { listCheckpoints } from '../store/audit-checkpoints.ts';
import { signCheckpoint } from '../store/audit-signature.ts';

const site = useServer({ definitions: 'agent: test\naudience: everyone\ntools: [create_records]' });

const run = (...args) => reins(args, site.env);
const record = (store, events) => store.commit((tx) => events.forEach(tx.audit));
const notes = (count) => Array.from({ length: count }, (_, n) => ({ type: 'note', payload: { n } }));

function saved(content) {
  const path = join(site.home, 'checkpoints.jsonl');
  writeFileSync(path, content);
  return path;
}

/** Covers the tracks of `change` as someone with the database could: new hashes, a new head, no stored checkpoints. */
async function rewrite({ db }, change) {
  const entries = change(await db.selectFrom('audit').selectAll().orderBy('seq').execute());
  const payloads = await db.selectFrom('audit_payloads').selectAll().orderBy('seq').execute();
  for (const table of ['audit', 'audit_payloads', 'audit_checkpoints']) await db.deleteFrom(table).execute();
  let head = { seq: 0, hash: '' };
  for (const entry of entries) {
    const seq = head.seq + 1;
    head = { seq, hash: chainHash(head.hash, { ...entry, seq }) };
    await db
      .insertInto('audit')
      .values({ ...entry, ...head })
      .execute();
    await db
      .insertInto('audit_payloads')
      .values({ seq, payload: payloads[entry.seq - 1].payload })
      .execute();
  }
  await db.updateTable('head').set(head).execute();
}

test.each([
  ['edited', (entries) => entries.with(2, { ...entries[2], user_id: 'another' }), 'rewritten'],
  ['dropped from', (entries) => entries.toSpliced(2, 1), 'rewritten'],
  ['reordered', (entries) => entries.toSpliced(2, 2, entries[3], entries[2]), 'rewritten'],
  ['truncated', (entries) => entries.slice(0, -4), 'shortened'],
  ['replaced', (entries) => entries.map((entry) => ({ ...entry, at: entry.at + 1 })), 'rewritten'],
])('a checkpoint exposes a log that was %s and then rehashed', async (_, change, reason) => {
  const { store } = site.reins;
  await record(store, notes(5));
  const file = saved((await run('audit', 'checkpoint')).stdout);
  await record(store, notes(2));
  expect((await run('audit', 'verify', '--checkpoint', file)).code).toBe(0);
  await store.commit(({ db }) => rewrite({ db }, change));
  expect((await run('audit', 'verify')).code).toBe(0);
  const { code, json } = await run('audit', 'verify', '--checkpoint', file, '--json');
  expect([code, json.reason]).toEqual([1, expect.stringContaining(reason)]);
});

test('the public key alone verifies a checkpoint, and the database holds no private key in the clear', async () => {
  const { seq, hash, at, publicKey, signature } = (await run('audit', 'checkpoint', '--json')).json;
  const key = createPublicKey(`-----BEGIN PUBLIC KEY-----\n${publicKey}\n-----END PUBLIC KEY-----`);
  const text = Buffer.from(`reins audit checkpoint 1\n${seq}\n${hash}\n${at}\n`);
  expect([key.asymmetricKeyType, verify(null, text, key, Buffer.from(signature, 'base64'))]).toEqual(['ed25519', true]);
  const secrets = await site.reins.store.db.selectFrom('secrets').select('sealed').execute();
  expect(secrets.map(({ sealed }) => sealed + atob(sealed)).join()).not.toContain('PRIVATE KEY');
});

test('a checkpoint that was edited, cut or signed by another key does not pass', async () => {
  const real = (await run('audit', 'checkpoint', '--all', '--json')).json.at(-1);
  const check = async (content, ...more) =>
    (await run('audit', 'verify', '--checkpoint', saved(content), '--json', ...more)).json;
  const pinned = ['--public-key', real.publicKey];
  expect((await check(`${JSON.stringify([real], null, 2)}\r\n${JSON.stringify(real)}`, ...pinned)).intact).toBe(true);
  expect((await check(JSON.stringify({ ...real, at: '2020-01-01T00:00:00.000Z' }))).intact).toBe(false);
  const foreign = signCheckpoint(real, generateKeyPairSync('ed25519').privateKey);
  expect((await check(JSON.stringify(foreign), ...pinned)).reason).toContain('another key');
  for (const content of ['', '[]', `${JSON.stringify(real)}\n{"seq":`]) {
    expect((await check(content)).error.code).toBe('invalid_checkpoint');
  }
});

test('a running server signs on a timer, but not a log that has lost entries', async () => {
  const own = await startTestServer({ org: site.org, checkpointMs: 10 });
  onTestFinished(() => own.close());
  const { store } = own.reins;
  await record(store, notes(1));
  const { entries } = (await reins(['audit', 'verify', '--json'], own.env)).json;
  await vi.waitFor(async () => expect((await listCheckpoints(store))[0]?.seq).toBeGreaterThanOrEqual(entries));

  await run('audit', 'checkpoint');
  await record(site.reins.store, notes(1));
  const signed = await site.reins.store.db.selectFrom('audit_checkpoints').selectAll().execute();
  await site.reins.store.commit(async ({ db }) => {
    await rewrite({ db }, (all) => all.slice(0, -2));
    await db.insertInto('audit_checkpoints').values(signed).execute();
  });
  expect((await run('audit', 'checkpoint', '--json')).json.error.code).toBe('audit_broken');
});

test('an export has every entry in order, and payloads only for those who may read them', async () => {
  const { rep, support } = site.org.users;
  const own = (user) => ({ type: 'note', userId: user.id, tool: '=1+1', payload: { of: user.id } });
  await record(site.reins.store, [...notes(600), own(rep), own(support)]);
  const lines = ({ stdout }) => stdout.trimEnd().split('\n').map(JSON.parse);
  const plain = lines(await run('audit', 'export'));
  expect(plain.map(({ seq }) => seq)).toEqual(plain.map((_, at) => at + 1));
  expect(plain.at(-1).userId).toBe(support.id);
  expect(plain.some(({ payload }) => payload)).toBe(false);
  expect((await run('audit', 'export', '--json')).json).toEqual(plain);
  const asRep = lines(await reins(['audit', 'export', '--details'], { ...site.env, REINS_ORG_TOKEN: rep.token }));
  expect(asRep.flatMap(({ payload }) => payload?.of ?? [])).toEqual([rep.id]);

  const csv = async (name) => {
    const { text } = await (await site.browser(name)).get('/api/audit/export?format=csv&details=true&tool=%3D1%2B1');
    return Papa.parse(text, { header: true, skipEmptyLines: true }).data;
  };
  expect(await csv('rep')).toMatchObject([{ tool: "'=1+1", payload: `{"of":"${rep.id}"}` }]);
  expect((await csv('admin')).map(({ payload }) => JSON.parse(payload).of)).toEqual([rep.id, support.id]);
});
