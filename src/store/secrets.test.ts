import { randomBytes } from 'node:crypto';
import { existsSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { Secrets } from './secrets.ts';
import { openStore } from './store.ts';

let home, store;
beforeEach(async () => {
  home = mkdtempSync(join(tmpdir(), 'reins-'));
  store = await openStore({ home });
});
afterEach(async () => {
  await store.close();
  rmSync(home, { recursive: true });
});

const withKey = (encryptionKey) => new Secrets(store, { home, encryptionKey });
const rows = () => store.db.selectFrom('secrets').selectAll().orderBy('name').execute();
const codeOf = (work) => work.catch((error) => error.problem.code);

test('a secret is stored sealed, under a key file that only its owner reads', async () => {
  const secrets = withKey();
  await secrets.put('model/key', 'old');
  await secrets.put('model/key', 'sk-sécret');
  await secrets.put('webhook/key', '');
  expect(await withKey().get('model/key')).toBe('sk-sécret');
  expect(await secrets.get('webhook/key')).toBe('');
  expect(await secrets.names('model/')).toEqual(['model/key']);
  expect(Buffer.from((await rows())[0].sealed, 'base64').includes('cret')).toBe(false);
  expect(statSync(join(home, 'encryption.key')).mode & 0o777).toBe(0o600);
  await secrets.delete('model/key');
  expect(await secrets.get('model/key')).toBeUndefined();
});

test('the first key of the setting seals, and the others still open', async () => {
  const [old, fresh] = [randomBytes(32), randomBytes(32)];
  await withKey(old.toString('base64')).put('a', '1');
  const both = withKey(`${fresh.toString('base64')}, ${old.toString('hex')}`);
  await both.put('b', await both.get('a'));
  expect(await withKey(fresh.toString('hex')).get('b')).toBe('1');
  expect(await codeOf(withKey(fresh.toString('hex')).get('a'))).toBe('encryption_key_missing');
  expect(existsSync(join(home, 'encryption.key'))).toBe(false);
});

test('a value moved to another name does not open, and a password is no key', async () => {
  await withKey().put('grant/admin', 'token');
  await store.commit(({ db }) => db.updateTable('secrets').set({ name: 'grant/viewer' }).execute());
  expect(await codeOf(withKey().get('grant/viewer'))).toBe('secret_damaged');
  expect(await codeOf(withKey('hunter2').put('a', '1'))).toBe('invalid_encryption_key');
});
