import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCheckbox } from './checkboxes.ts';
import { readDate, readTime, toInstant } from './dates.ts';
import { choose, Evidence } from './notation.ts';
import { readNumber, unambiguousNumber } from './numbers.ts';

const _ = undefined;

test.each([
  ['1250,75', _, 1250.75],
  ['1.250,75', _, 1250.75],
  ['R$ 1 250,75', _, 1250.75],
  ['1,250', 1250, 1.25],
  ['1.5', 1.5, _],
  ['0,125', _, 0.125],
  ['($1,250.00)', -1250, _],
  ['12.5-', -12.5, _],
  ['−7', -7, -7],
  ['12,34,567.5', 1234567.5, _],
  ['1.2E+3', 1200, _],
  ['1,2,3', _, _],
  ['e5', _, _],
  ['$', _, _],
  ['12 kg', _, _],
  ['0x10', _, _],
])('reads the number %s', (text, withPoint, withComma) => {
  expect(readNumber(text)).toEqual([withPoint, withComma]);
});

test('reads numbers as each locale prints them, and its own under either', () => {
  const numbers = fc.integer({ min: -1e9, max: 1e9 }).map((thousandths) => thousandths / 1000);
  const locales = fc.constantFrom(['en-US', 0], ['de-CH', 0], ['en-IN', 0], ['pt-BR', 1], ['es', 1], ['fr', 1]);
  fc.assert(
    fc.property(numbers, locales, (number, [locale, notation]) => {
      expect(choose(readNumber(number.toLocaleString(locale)), notation)).toBe(number);
      expect(choose(readNumber(unambiguousNumber(number, notation)), 1 - notation)).toBe(number);
    }),
  );
});

test.each([
  ['03/04/2027', '2027-03-04', '2027-04-03'],
  ['25.12.85', _, '1985-12-25'],
  ['2/29/28', '2028-02-29', _],
  ['2/29/2027', _, _],
  ['2003-04-987654321987654321', _, _],
  ['2027-04-03 25:00', _, _],
  ['46480', _, _],
  ['April 2027', _, _],
  ...[
    '2027-04-03',
    '2027/4/3',
    '20270403',
    '2027-04-03T23:30:00-08:00',
    '3-Apr-27',
    'Saturday, April 3rd, 2027',
    '3 de abril de 2027',
    'Apr 3, 2027 11:30 PM',
  ].map((text) => [text, '2027-04-03', '2027-04-03']),
])('reads the date %s', (text, monthFirst, dayFirst) => {
  expect(readDate(text, 2047)).toEqual([monthFirst, dayFirst]);
});

test.each([
  ['9:30', '2027-07-01T08:30:00.000Z'],
  ['12:05 a.m.', '2027-06-30T23:05:00.000Z'],
  ['09:30:15.5Z', '2027-07-01T09:30:15.500Z'],
  ['09:30:00+0530', '2027-07-01T04:00:00.000Z'],
  ['09:30 GMT-3', '2027-07-01T12:30:00.000Z'],
  ['09:30-03', '2027-07-01T12:30:00.000Z'],
])('places %s in time, for a user in Lisbon', (text, instant) => {
  expect(toInstant('2027-07-01', readTime(text), 'Europe/Lisbon')).toBe(instant);
});

test.each([
  [['1,250'], _, _],
  [['1,250'], 1, 1],
  [['1,250', '3,5'], _, 1],
  [['1,250', '3,5', '2.5'], _, _],
  [['1,250', '3,5', '2.5'], 0, 0],
  [['1,250', '2.5'], 1, _],
  [['1,250', '2.5', '7.25'], 1, 0],
])('decides the notation of %j under the locale %s', (texts, byLocale, expected) => {
  const evidence = new Evidence();
  for (const text of texts) evidence.add(readNumber(text), 1, text);
  expect(evidence.decide(byLocale)).toBe(expected);
});

test('reads checkboxes in three languages, and guesses at nothing else', () => {
  expect(['Yes', 'SIM', 'Sí', 'VERDADEIRO', '1'].map(readCheckbox)).toEqual(Array(5).fill(true));
  expect(['no', 'Não', 'FALSO', '0'].map(readCheckbox)).toEqual(Array(4).fill(false));
  expect(['maybe', '2', '-1'].map(readCheckbox)).toEqual([_, _, _]);
});
