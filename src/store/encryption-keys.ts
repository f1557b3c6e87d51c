import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ReinsError } from '../core/errors.ts';
import { sha256 } from '../core/json.ts';

export interface KeySource {
  home: string;
  /** The value of `REINS_ENCRYPTION_KEY`. */
  encryptionKey?: string | undefined;
}

export interface EncryptionKey {
  /** Derived from the key, so that every machine gives it the same one. */
  id: string;
  bytes: Buffer;
}

const KEY_FILE = 'encryption.key';
const KEY_BYTES = 32;

/** The keys that can open values: those of the setting, then those of the home's key file. The first one seals. */
export function readKeys({ home, encryptionKey = '' }: KeySource): EncryptionKey[] {
  const file = join(home, KEY_FILE);
  const inFile = existsSync(file) ? readFileSync(file, 'utf8') : '';
  return [...parseKeys(encryptionKey, 'REINS_ENCRYPTION_KEY'), ...parseKeys(inFile, `The file ${KEY_FILE}`)];
}

/** The key that seals. A home without one gets a key file now. */
export function sealingKey(source: KeySource): EncryptionKey {
  if (readKeys(source).length === 0) createKeyFile(join(source.home, KEY_FILE));
  return readKeys(source)[0] ?? malformed(`The file ${KEY_FILE}`);
}

/** Puts a new key first in the home's key file. The old ones stay, since backups need them. */
export function addKey(home: string): void {
  const file = join(home, KEY_FILE);
  renameSync(draftWithNewKey(file, existsSync(file) ? readFileSync(file, 'utf8') : ''), file);
}

function draftWithNewKey(file: string, older = ''): string {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const draft = `${file}.${randomBytes(6).toString('hex')}`;
  writeFileSync(draft, `${randomBytes(KEY_BYTES).toString('base64')}\n${older}`, { mode: 0o600, flush: true });
  return draft;
}

/** Linking fails if the file exists, so processes that start together all end up with one whole key. */
function createKeyFile(file: string): void {
  const draft = draftWithNewKey(file);
  try {
    linkSync(draft, file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  } finally {
    rmSync(draft);
  }
}

function parseKeys(text: string, origin: string): EncryptionKey[] {
  return (text.match(/[^\s,]+/g) ?? []).map((spelt) => {
    const isHex = /^[\da-f]{64}$/i.test(spelt);
    if (!isHex && !/^[\w+/-]{43}=?$/.test(spelt)) malformed(origin);
    const bytes = Buffer.from(spelt, isHex ? 'hex' : 'base64');
    return { id: sha256(`key id ${bytes.toString('hex')}`).slice(0, 12), bytes };
  });
}

function malformed(origin: string): never {
  throw new ReinsError(
    'reins',
    'invalid_encryption_key',
    `${origin} must hold keys of ${KEY_BYTES} bytes, in base64 or hex.`,
    'Put back the key that was there. For a new installation, "openssl rand -base64 32" makes one.',
  );
}
