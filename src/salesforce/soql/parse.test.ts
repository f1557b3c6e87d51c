import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseQuery } from './parse.ts';

function refusalOf(source) {
  try {
    parseQuery(source);
  } catch (error) {
    return { ...error.problem, at: error.span && source.slice(error.span.start, error.span.end) };
  }
}

test.each(['FOR UPDATE', 'for view', 'FOR\nREFERENCE', 'UPDATE TRACKING', 'UPDATE VIEWSTAT'])(
  '%j is no read',
  (clause) => {
    expect(refusalOf(`SELECT Id FROM Case LIMIT 1 ${clause}`)).toMatchObject({ code: 'not_a_read', at: clause });
    expect(refusalOf(`SELECT (SELECT Id FROM Cases ${clause}) FROM Account`)).toMatchObject({ code: 'not_a_read' });
    expect(refusalOf(`SELECT Id FROM Case WHERE Subject = '${clause.replace('\n', ' ')}'`)).toBeUndefined();
  },
);

test.each([
  ['SELECT * FROM Case', '*', 'Name the fields'],
  ['SELECT Id FROM Case WHERE a = 1 AND b = 2 OR c = 3', 'OR', 'a AND (b OR c)'],
  ['SELECT Id FROM Case WHERE a = 1 AND NOT b = 2', 'NOT b = 2', 'a AND (NOT b)'],
  ['SELECT Id FROM Case WHERE NOT (a = 1) OR b = 2', 'NOT (a = 1)', 'a OR (NOT b)'],
  ['SELECT Id FROM Case WHERE Subject IS NULL', 'IS', '= null'],
  ['SELECT Id FROM Case WHERE Subject = "x"', '"', 'single quotes'],
  ["SELECT Id FROM Case WHERE Subject = 'O''Brien'", "'Brien'", 'Correct'],
  ['SELECT COUNT(Id) AS n FROM Case', 'AS', 'without AS'],
  ['SELECT :field FROM Case', ':field', 'only where a value may'],
  ['SELECT Id FROM Case WITH SYSTEM_MODE', 'SYSTEM_MODE', 'Remove'],
  ['DELETE FROM Case', 'DELETE', 'Correct'],
])('%s is refused at %s', (source, at, advice) => {
  expect(refusalOf(source)).toMatchObject({ code: 'invalid_soql', at, next: expect.stringContaining(advice) });
});

test('an error gives its line and column', () => {
  expect(refusalOf('SELECT Id\nFROM Case\nWHERE Id').message).toContain('line 3, column 9');
});

test('refuses what is too deep or too long', () => {
  expect(refusalOf(`SELECT Id FROM Case WHERE ${'('.repeat(50_000)}`).message).toContain('nested more than 50');
  expect(refusalOf(`SELECT Id FROM Case WHERE Subject = '${'x'.repeat(100_000)}'`).code).toBe('query_too_long');
});

test('any run of tokens is parsed or refused, and never crashes', () => {
  const token = fc.constantFrom(
    ..."SELECT FROM WHERE AND OR NOT IN ( ) , = Id 'a' ' :x 1 TYPEOF WHEN WITH LIMIT ORDER BY FOR".split(' '),
  );
  const start = fc.constantFrom('SELECT', 'SELECT Id FROM Case', 'SELECT Id FROM Case WHERE');
  fc.assert(
    fc.property(start, fc.array(token), (head, tokens) => {
      const refusal = refusalOf([head, ...tokens].join(' '));
      if (refusal) expect(refusal.code).toMatch(/^(invalid_soql|not_a_read)$/);
    }),
    { numRuns: 500 },
  );
});
