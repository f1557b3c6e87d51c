import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { OrgError } from '../../practice-org/errors.ts';
import { parseQuery } from '../../practice-org/soql/parse.ts';
import { readJsonLines } from './data.ts';
import expected from './expected-failures.json' with { type: 'json' };

const queries = readJsonLines('soql/queries.jsonl').filter(({ dialect }) => dialect === 'rest');

/** The expected-failures file names a query by the start of its SHA-256, so that no outside text is copied into it. */
const digest = (query) => createHash('sha256').update(query).digest('hex').slice(0, 16);

function parses({ query }) {
  try {
    parseQuery(query);
    return true;
  } catch (error) {
    if (error instanceof OrgError && error.errorCode === 'MALFORMED_QUERY') return false;
    throw error;
  }
}

test('the valid queries parse, except for exactly those that are expected not to', () => {
  const valid = queries.filter((entry) => entry.valid);
  const refused = valid.filter((entry) => !parses(entry)).map(({ query }) => query);
  const excused = expected.queries.map(({ sha256 }) => sha256);
  expect(refused.filter((query) => !excused.includes(digest(query)))).toEqual([]);
  expect(refused.map(digest).sort(), 'an entry that now passes must be removed').toEqual(excused.sort());
  expect(valid.length).toBeGreaterThan(0);
  expect(excused.length).toBeLessThanOrEqual(valid.length * 0.02);
});

test('the queries with a fault of syntax do not parse', () => {
  const invalid = queries.filter(
    ({ valid, errorCode = 'MALFORMED_QUERY' }) => !valid && errorCode === 'MALFORMED_QUERY',
  );
  expect(invalid.length).toBeGreaterThan(0);
  expect(invalid.filter(parses).map(({ query }) => query)).toEqual([]);
});

test('each expected failure has a reason', () => {
  for (const { reason } of [...expected.queries, ...expected.sequences]) expect(reason).toMatch(/\w+ \w+/);
});
