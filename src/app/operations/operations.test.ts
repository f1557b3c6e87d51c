import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { reins } from '../../../test/support/cli.ts';
import { newHome, newSchema, POSTGRES } from '../../../test/support/home.ts';
import { startMockModel } from '../../../test/support/mock-model.ts';
import { startTestServer } from '../../../test/support/server.ts';
import { DAY } from '../../core/clock.ts';
import { newId } from '../../core/ids.ts';
import { addStep } from '../../gate/plans/steps.ts';
import { saveAttachment } from '../../store/attachments.ts';
import { verifyAudit } from '../../store/audit-verify.ts';
import { pagesOf, tableShapes } from '../../store/copy.ts';
import { Secrets } from '../../store/secrets.ts';
import { openSqlite } from '../../store/sqlite.ts';
import { openStore } from '../../store/store.ts';

const DEFINITIONS = 'agent: test\naudience: everyone\ntools: [query_records, create_records]';
const folder = mkdtempSync(join(tmpdir(), 'reins-'));
const path = () => join(folder, newId());
let model;
let site;
let browser;
let tables;

beforeAll(async () => {
  model = await startMockModel();
  model.otherwise(() => 'Hello.');
  site = await startTestServer({ definitions: DEFINITIONS, env: model.env() });
  browser = await site.browser('admin');
  const sqlite = await openStore({ home: path() });
  tables = await tableShapes(sqlite.db);
  await sqlite.close();
});
afterAll(async () => {
  await Promise.all([site.close(), model.close()]);
  rmSync(folder, { recursive: true });
});

const run = (home, ...args) => reins([...args, '--json'], { REINS_HOME: home });
const call = async (tool, args) => (await browser.post('/api/agents/test/calls', { tool, args })).body;
const propose = (LastName) => call('create_records', { object: 'Contact', records: [{ LastName }] });
const approve = ({ id, card }) => browser.post(`/api/calls/${id}/approve`, { digest: card.digest });

async function open(home) {
  const store = await openStore({ home });
  onTestFinished(() => store.close());
  return store;
}

async function backUp(home = site.home) {
  const file = path();
  expect((await run(home, 'backup', file)).code).toBe(0);
  return file;
}

async function contents(db) {
  const all = {};
  for (const table of tables) {
    all[table.name] = [];
    for await (const rows of pagesOf(db, table)) {
      for (const { bytes, ...row } of rows)
        all[table.name].push(JSON.stringify([row, bytes && Buffer.from(bytes).toString()]));
    }
  }
  return all;
}

/** Gives every table a row, whatever tables there are, with long keys that differ only in their last column. */
async function fillEveryTable(store) {
  const blank = await open(path());
  for (const { name, key } of tables.filter((table) => !/^(head|audit|audit_payloads)$/.test(table.name))) {
    const { rows } = await sql`select name, type from pragma_table_info(${name}) where "notnull"`.execute(blank.db);
    const filler = ({ name: column, type }, n) => {
      if (/blob/i.test(type)) return Buffer.alloc(3_000_000, n);
      return /text/i.test(type) ? `é ${key.slice(0, -1).includes(column) || n}` : n;
    };
    await store.commit((tx) => {
      for (const n of [1, 2, 3])
        tx.append(name, Object.fromEntries(rows.map((column) => [column.name, filler(column, n)])));
    });
  }
  await store.commit((tx) => Array.from({ length: 1100 }, (_, n) => tx.audit({ type: 'test', payload: { n } })));
}

describe('backup and restore', () => {
  test('a backup holds every row of every table, and only its owner can read it', async () => {
    const home = await newHome(path());
    const store = await open(home);
    await fillEveryTable(store);
    const file = await backUp(home);
    const copy = openSqlite(file, 'delete');
    onTestFinished(() => copy.close());
    for (const { name } of tables) {
      const count = async (db) => (await sql`select count(*) as n from ${sql.table(name)}`.execute(db)).rows[0].n;
      expect([name, await count(copy.reader)]).toEqual([name, await count(store.db)]);
    }
    expect(await contents(copy.reader)).toEqual(await contents(store.db));
    expect(statSync(file).mode & 0o077).toBe(0);
    expect((await run(home, 'backup', file)).json.error.code).toBe('file_exists');
  });

  test('a call that was sent after the backup comes back unknown, and cannot be sent again', async () => {
    await site.reins.secrets.put('test', 'secret');
    const held = await propose('Restored');
    const file = await backUp();
    await approve(held);
    const home = await newHome(path());
    const { json } = await run(home, 'restore', file);
    expect(json).toMatchObject({ unknown: [held.id], missingKeyIds: [expect.any(String)] });
    const env = { ...site.env, REINS_HOME: home };
    const read = ['call', 'test', 'query_records', '--args', '{"soql":"SELECT Id FROM Case"}', '--json'];
    expect((await reins(read, env)).json.error.code).toBe('stopped');
    await run(home, 'resume');
    expect((await reins(['approve', held.id, '--json'], env)).json.status).toBe('unknown');
    expect(site.org.ledger().filter((entry) => JSON.stringify(entry).includes('Restored'))).toHaveLength(1);
    expect((await run(home, 'audit', 'verify')).json.intact).toBe(true);
  });

  test('an installation is overwritten only on request, and a server that still runs is stopped', async () => {
    const own = await startTestServer({ org: site.org, definitions: DEFINITIONS });
    onTestFinished(() => own.close());
    const file = await backUp(own.home);
    await own.apply(`${DEFINITIONS}\nprompt: Changed since.`);
    expect(await own.reins.gate.stops()).toEqual([]);
    expect((await run(own.home, 'restore', file)).json.error.code).toBe('database_in_use');
    expect((await run(own.home, 'restore', file, '--replace')).code).toBe(0);
    expect(await own.reins.gate.stops()).toMatchObject([{ scope: 'all' }]);
  });

  test.each([
    ['invalid_backup', (file) => writeFileSync(file, 'not a database, though long enough to be taken for one')],
    ['invalid_backup', (file) => writeFileSync(file, readFileSync(file).subarray(0, 20_000))],
    ['database_too_new', "insert into migrations values ('later')"],
    ['audit_broken', "update audit set type = 'other' where seq = 1"],
    ['file_unreadable', rmSync],
  ])('a bad backup is refused as %s, and changes nothing', async (code, spoil) => {
    const file = await backUp();
    if (typeof spoil === 'function') spoil(file);
    else {
      const copy = openSqlite(file, 'delete');
      await copy.maintain((db) => sql.raw(spoil).execute(db));
      await copy.close();
    }
    const before = await verifyAudit(site.reins.store);
    expect((await run(site.home, 'restore', file, '--replace')).json.error.code).toBe(code);
    expect(await verifyAudit(site.reins.store)).toEqual(before);
  });
});

test.runIf(POSTGRES)('a move to PostgreSQL takes every row, and nothing can go on in the old file', async () => {
  const home = path();
  const old = await open(home);
  await fillEveryTable(old);
  const url = await newSchema();
  expect((await run(home, 'move-to-postgres', url)).json).toMatchObject({ entries: 1100 });
  const moved = await open(home);
  expect(moved.database.engine).toBe('postgres');
  expect(await contents(moved.db)).toEqual(await contents(old.db));
  expect(await verifyAudit(moved)).toEqual(await verifyAudit(old));
  await expect(old.commit((tx) => tx.audit({ type: 'test', payload: {} }))).rejects.toThrow('has moved');
  const other = path();
  await run(other, 'stop');
  expect((await run(other, 'move-to-postgres', url)).json.error.code).toBe('database_in_use');
});

describe('rotate-key', () => {
  const [OLD, NEW] = ['a', 'b'].map((digit) => digit.repeat(64));

  test('with keys in the setting, leaves every secret under the first, and names those that it cannot open', async () => {
    const home = await newHome(path());
    const store = await open(home);
    await new Secrets(store, { home, encryptionKey: OLD }).put('one', 'secret');
    await new Secrets(store, { home, encryptionKey: 'c'.repeat(64) }).put('lost', 'secret');
    const { json, code } = await reins(['rotate-key', '--json'], {
      REINS_HOME: home,
      REINS_ENCRYPTION_KEY: `${NEW},${OLD}`,
    });
    expect([code, json]).toMatchObject([1, { created: false, resealed: 1, unreadable: ['lost'] }]);
    expect(await new Secrets(store, { home, encryptionKey: NEW }).get('one')).toBe('secret');
  });

  test('with a key file, makes the new key', async () => {
    const home = path();
    const secrets = new Secrets(await open(home), { home });
    await secrets.put('one', 'secret');
    const file = join(home, 'encryption.key');
    const before = readFileSync(file, 'utf8');
    expect((await run(home, 'rotate-key')).json).toMatchObject({ created: true, resealed: 1 });
    writeFileSync(file, readFileSync(file, 'utf8').replace(before, ''));
    expect(await secrets.get('one')).toBe('secret');
  });

  test.runIf(POSTGRES)('a second node does not make a key of its own', async () => {
    const store = await open(await newHome(path()));
    await new Secrets(store, { home: path() }).put('one', 'secret');
    await expect(new Secrets(store, { home: path() }).put('two', 'secret')).rejects.toThrow('no encryption key');
  });
});

describe('prune', () => {
  const holding = async (text) =>
    Object.entries(await contents(site.reins.store.db)).flatMap(([name, rows]) =>
      rows.join().includes(text) ? name : [],
    );
  const prune = (days, ...flags) => run(site.home, 'prune', '--older-than', days, ...flags);

  test('has been told of every table', () => {
    const pruned =
      'attachments attachment_chunks audit_payloads calls conversations conversation_entries steps step_bodies';
    const withoutContent = `api_keys approvals audit audit_checkpoints browser_sessions call_keys call_records counters
      audit_blocks daily_usage
      definitions deploys grants head mcp_listings mcp_servers notices oauth_records secrets settings stops users`;
    expect(tables.map(({ name }) => name).sort()).toEqual(`${pruned} ${withoutContent}`.split(/\s+/).sort());
  });

  test('removes what is old and asked for, keeps what is open, and the audit still verifies', async () => {
    const { store } = site.reins;
    await browser.post('/api/conversations', { agent: 'test', text: 'About Zanzibar' });
    await saveAttachment(store, site.org.users.admin.id, 'list.csv', [Buffer.from('Zanzibar')]);
    const sent = await propose('Zanzibar');
    await approve(sent);
    await call('query_records', { soql: 'SELECT LastName FROM Contact' });
    const kept = await propose('Kept');
    const abandoned = newId(Date.now() - 2 * DAY);
    await store.commit((tx) => {
      for (const id of [abandoned, newId()]) {
        addStep(tx, { call_id: id, position: 0, state: 'waiting', size: 1, succeeded: 0, skipped: 0, body: '' });
        tx.append('attachment_chunks', { attachment_id: `file_${id}`, position: 0, bytes: Buffer.from('x') });
      }
    });
    const everywhere = await holding('Zanzibar');
    const counts = { conversations: 1, files: 1, cursors: 1, leftovers: 2 };
    expect((await prune('0', '--calls', '--audit', '--dry-run')).json).toMatchObject(counts);
    expect((await prune('30', '--calls', '--audit')).json).toMatchObject({
      files: 0,
      calls: 0,
      auditPayloads: 0,
      leftovers: 2,
    });
    expect(await holding('Zanzibar')).toEqual(everywhere);
    expect((await prune('0')).json).toMatchObject({ ...counts, leftovers: 0 });
    expect(await holding('Zanzibar')).toEqual(['audit_payloads', 'calls', 'step_bodies']);
    await prune('0', '--calls', '--audit');
    expect(await holding('Zanzibar')).toEqual([]);
    expect((await browser.get(`/api/calls/${sent.id}`)).body.status).toBe('succeeded');
    expect((await approve(kept)).body.status).toBe('succeeded');
    const { intact, entries } = await verifyAudit(store);
    expect(intact).toBe(true);

    await store.commit((tx) => tx.db.deleteFrom('audit_payloads').where('seq', '=', entries).execute());
    expect(await verifyAudit(store)).toMatchObject({ intact: false, brokenAt: entries });
    expect((await prune('0', '--audit')).json.error.code).toBe('audit_broken');
  });
});
