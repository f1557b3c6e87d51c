import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OrgError } from '../errors.ts';
import { likeMatcher } from './literals.ts';
import { parseQuery } from './parse.ts';

test('any run of tokens either parses or is refused as malformed', () => {
  const token = fc.constantFrom(
    ..."SELECT FROM WHERE NOT AND OR IN TYPEOF WHEN GROUP BY COUNT a ( ) , . : = ' 'b' 1 TODAY \\".split(' '),
  );
  fc.assert(
    fc.property(
      fc.constantFrom('SELECT', 'SELECT a FROM a', 'SELECT a FROM a WHERE'),
      fc.array(token),
      (start, tokens) => {
        try {
          expect(parseQuery([start, ...tokens].join(' ')).select.length).toBeGreaterThan(0);
        } catch (error) {
          expect(error).toBeInstanceOf(OrgError);
          expect(error.errorCode).toBe('MALFORMED_QUERY');
        }
      },
    ),
    { numRuns: 500 },
  );
});

test('endless nesting is refused', () => {
  for (const opening of ['(', 'NOT ', 'a IN (SELECT a FROM a WHERE ', 'MAX(']) {
    expect(() => parseQuery(`SELECT a FROM a WHERE ${opening.repeat(3000)}`)).toThrow(OrgError);
  }
});

test('LIKE agrees with a regular expression', () => {
  const textOf = (characters) => fc.string({ unit: fc.constantFrom(...characters), maxLength: 6 });
  fc.assert(
    fc.property(textOf('aB%_'), textOf('Ab'), (text, value) => {
      const reference = new RegExp(`^${text.replaceAll('%', '.*').replaceAll('_', '.')}$`, 'i');
      expect(likeMatcher({ text, at: 0 })(value)).toBe(reference.test(value));
    }),
    { numRuns: 500 },
  );
});
