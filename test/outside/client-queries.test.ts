import { expect, test } from 'vitest';
import { parseQuery } from '../../src/salesforce/soql/parse.ts';
import { readJsonLines } from './data.ts';

const queries = readJsonLines('soql/queries.jsonl').filter(({ dialect }) => dialect === 'rest');

function refusalOf({ query }) {
  try {
    parseQuery(query);
  } catch (error) {
    return error.problem;
  }
}

test('every query that an org accepted or an app shipped parses', () => {
  const proven = queries.filter(({ valid, evidence }) => valid && evidence !== 'parser-test');
  expect(proven.length).toBeGreaterThan(400);
  expect(proven.filter(refusalOf).map(({ query }) => query)).toEqual([]);
});

test("of another parser's valid queries, only those that are no plain read or no SOQL are refused", () => {
  const valid = queries.filter(({ valid, evidence }) => valid && evidence === 'parser-test');
  const refused = valid.filter((entry) => refusalOf(entry) && refusalOf(entry).code !== 'not_a_read');
  const notSoql = /SYSTEM_MODE|OFFSET$|\/\/|\/\*/;
  expect(valid.length).toBeGreaterThan(200);
  expect(refused.map(({ query }) => query).filter((query) => !notSoql.test(query))).toEqual([]);
});
