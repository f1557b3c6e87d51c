import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkbox, defineField, number, text } from '../schema/fields.ts';
import { compileCriteria } from './criteria.ts';

const criterion = (spec, operation, value, path = 'X') => ({
  field: defineField('Thing', path, spec),
  path,
  operation,
  value,
});

test.each([
  [text(9), 'equals', 'Web, Phone', 'phone', true],
  [text(9), 'equals', '"a, b"', 'a, b', true],
  [text(9), 'equals', '', null, true],
  [text(9), 'notEqual', 'Web, Phone', 'Web', false],
  [text(9), 'notContain', 'x', null, true],
  [text(9), 'includes', 'a;c', 'a;b;c', true],
  [number(9, 0), 'greaterThan', '1,000', 999, false],
  [number(9, 0), 'lessThan', '5', null, false],
  [checkbox(), 'equals', 'False', false, true],
])('comparison %#', (spec, operation, value, actual, expected) => {
  expect(compileCriteria([criterion(spec, operation, value)])(() => actual)).toBe(expected);
});

const FLAGS = ['A', 'B', 'C'].map((path) => criterion(checkbox(), 'equals', 'true', path));

test('filter logic joins the criteria as written', () => {
  const holds = compileCriteria(FLAGS, '(1 and not 2) OR (2 AND (3))');
  fc.assert(
    fc.property(
      fc.record({ A: fc.boolean(), B: fc.boolean(), C: fc.boolean() }),
      (row) => holds((path) => row[path]) === (row.B ? row.C : row.A),
    ),
  );
});

test.each(['1 AND 2 OR 3', '1 AND 4', '(1 OR 2'])('the logic %s is refused', (logic) => {
  expect(() => compileCriteria(FLAGS, logic)).toThrow('cannot be read');
});
