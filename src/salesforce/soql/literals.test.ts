import fc from 'fast-check';
import { expect, test } from 'vitest';
import { literalValue } from './comparisons.ts';
import { likeLiteral, quote, soqlLiteral } from './literals.ts';
import { parseFilter } from './parse.ts';

test.each([
  ['string', "D'Ávila", "'D\\'Ávila'"],
  ['string', 'a\\', "'a\\\\'"],
  ['date', '2025-02-01', '2025-02-01'],
  ['datetime', '2027-01-02T10:00:00.000+0000', '2027-01-02T10:00:00Z'],
  ['datetime', '2027-01-02T10:00:00-03:00', '2027-01-02T13:00:00Z'],
  ['time', '09:30', '09:30:00.000Z'],
  ['currency', 1e21, '1000000000000000000000'],
  ['double', 1e-7, '0.0000001'],
  ['boolean', false, 'false'],
  ['reference', null, 'null'],
])('a %s %j is %s', (type, value, literal) => expect(soqlLiteral({ name: 'F', type }, value)).toBe(literal));

test.each([
  ['date', '2027-02-30'],
  ['date', '2027-01-02 OR Id != null'],
  ['datetime', '2027-01-02T10:00:00'],
  ['double', '1 OR 1'],
  ['double', Number.NaN],
  ['boolean', 'yes'],
  ['id', 'Acme'],
  ['string', 'x'.repeat(4001)],
])('a %s that does not fit is refused (%#)', (type, value) => {
  expect(() => soqlLiteral({ name: 'F', type }, value)).toThrow(expect.objectContaining({ name: 'ReinsError' }));
});

test('wildcards in LIKE text match only themselves', () => {
  expect(likeLiteral('5%_\\', 'starts')).toBe("'5\\%\\_\\\\%'");
});

test('any text comes back from its literal unchanged', () => {
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom(...'\'\\"\n\u0000%_u'), fc.string({ unit: 'binary', maxLength: 1 })),
  });
  fc.assert(
    fc.property(text, (value) => literalValue(parseFilter(`F = ${quote(value)}`).right) === value),
    { numRuns: 500 },
  );
});
