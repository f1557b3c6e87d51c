import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pointHomeAt } from '../../src/store/location.ts';

/** Set it to a scratch database, and every home that the tests make is a schema there. */
export const POSTGRES = process.env.REINS_TEST_DATABASE_URL || undefined;

/** The address of an empty schema in the tests' PostgreSQL. */
export async function newSchema() {
  const { Client } = await import('pg');
  const schema = `test_${randomBytes(6).toString('hex')}`;
  const client = new Client(POSTGRES);
  await client.connect();
  await client.query(`create schema ${schema}`);
  await client.end();
  const url = new URL(POSTGRES);
  url.searchParams.set('options', `-c search_path=${schema}`);
  return url.href;
}

/** An empty home, which leads any process that opens it to the database under test. */
export async function newHome(home = mkdtempSync(join(tmpdir(), 'reins-'))) {
  mkdirSync(home, { recursive: true });
  if (POSTGRES) pointHomeAt(home, await newSchema());
  return home;
}
