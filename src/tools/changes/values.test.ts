import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkValue } from './values.ts';

const field = (type, more = {}) => ({
  name: 'F',
  type,
  length: 0,
  precision: 0,
  scale: 0,
  picklistValues: [],
  ...more,
});
const choices = ['Closed Won', 'Closed Lost', 'Open'].map((value) => ({
  value,
  label: `${value} label`,
  active: true,
}));
const picklistValues = [...choices, { value: 'Retired', label: 'Retired', active: false }];
const picklist = field('picklist', { picklistValues });
const multi = field('multipicklist', { picklistValues });
const money = field('currency', { precision: 6, scale: 2 });
const text = field('string', { length: 20 });

describe('a value for a field', () => {
  it.each([
    [text, "  D'Ávila ", "D'Ávila"],
    [text, '', null],
    [text, 1200, '1200'],
    [money, '1250.75', 1250.75],
    [money, 0.0000001, 0.0000001],
    [field('int'), '12.0', 12],
    [field('boolean'), 'TRUE', true],
    [field('date'), '2028-02-29', '2028-02-29'],
    [field('datetime'), '2027-03-01T00:30:00+02:00', '2027-02-28T22:30:00Z'],
    [field('time'), '09:30', '09:30:00.000Z'],
    [field('reference'), '001D000000IqhSL', '001D000000IqhSLIAZ'],
    [picklist, 'closed won', 'Closed Won'],
    [picklist, 'Open label', 'Open'],
    [multi, ['open', 'Closed Won', 'Open'], 'Open;Closed Won'],
    [multi, [], null],
  ])('converts case %#', (described, given, expected) => {
    expect(checkValue(described, given)).toBe(expected);
  });

  it.each([
    [text, 'x'.repeat(21), 'at most 20 characters'],
    [text, 2 ** 60, 'takes text'],
    [text, { a: 1 }, 'not an object'],
    [money, '1,250', 'takes a number'],
    [money, 10000, 'at most 4 digits'],
    [money, true, 'takes a number'],
    [field('double'), '9007199254740993', 'too many digits'],
    [field('int'), 1.5, 'whole number'],
    [field('boolean'), 'yes', 'true or false'],
    [field('date'), '2027-02-29', 'takes a date'],
    [field('date'), '03/04/2027', 'takes a date'],
    [field('datetime'), '2027-03-01T10:00:00', 'with its zone'],
    [field('reference'), 'Acme', 'record id'],
    [picklist, 'Retired', 'not a value'],
    [multi, 'Open;Shut', 'not a value'],
  ])('refuses case %#', (described, given, words) => {
    expect(() => checkValue(described, given)).toThrow(words);
  });

  it('is refused with a reason, or else stays the same when checked again', () => {
    const fields = [text, money, picklist, multi, ...['int', 'boolean', 'date', 'datetime'].map((type) => field(type))];
    const values = fc.oneof(
      fc.jsonValue({ maxDepth: 1 }),
      fc.integer().map(String),
      fc.date({ noInvalidDate: true }).map((date) => date.toISOString()),
    );
    fc.assert(
      fc.property(fc.constantFrom(...fields), values, (described, given) => {
        let checked: unknown;
        try {
          checked = checkValue(described, given);
        } catch (error) {
          return error.problem.layer === 'input';
        }
        return checkValue(described, checked) === checked;
      }),
      { numRuns: 1000 },
    );
  });
});
