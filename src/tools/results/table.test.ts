import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tabulate } from './table.ts';

const record = (type, values) => ({ attributes: { type }, ...values });
const printed = (records, options) => {
  const { header, lines } = tabulate(records, options);
  return [header, ...lines.map(([text]) => text)];
};

test('every text comes back from a table, and no value is not any text', () => {
  const awkward = fc.constantFrom(...'\t\n\r\u2028"\\ …+1[', 'null', '""');
  const value = fc.option(
    fc.string({ unit: fc.oneof(awkward, fc.string({ unit: 'binary', maxLength: 1 })), maxLength: 6 }),
  );
  const read = (cell) => (cell === '' ? null : cell.startsWith('"') ? JSON.parse(cell) : cell);
  fc.assert(
    fc.property(fc.array(fc.tuple(value, value, value), { minLength: 1 }), (rows) => {
      const records = rows.map(([A, B, C]) =>
        record('T', { A, Parent: record('P', { B }), Children: { totalSize: 1, records: [record('C', { C })] } }),
      );
      const [, ...lines] = printed(records)
        .join('\n')
        .split(/[\n\r\u2028\u2029\u0085]/);
      const cells = lines.map((line) => line.split('\t'));
      expect(cells.map(([a, b, children]) => [read(a), read(b), JSON.parse(children)[0][0]])).toEqual(rows);
    }),
    { numRuns: 300 },
  );
});

test('a parent has its columns though the first row has none', () => {
  const records = [
    record('Case', { Account: null, N: 0 }),
    record('Case', { Account: record('Account', { Name: 'A', Hot: false }), N: 1 }),
  ];
  expect(printed(records)).toEqual(['Account.Name\tAccount.Hot\tN', '\t\t0', 'A\tfalse\t1']);
});

test('parents of different objects say which they are', () => {
  const records = [
    record('Task', { What: record('Account', { Name: 'A' }) }),
    record('Task', { What: record('Case', { Subject: 'S' }) }),
  ];
  expect(printed(records)).toEqual(['What.Type\tWhat.Name\tWhat.Subject', 'Account\tA\t', 'Case\t\tS']);
});

test('ids and times are shortened, but not an id in a custom field', () => {
  const id = '001D000000IqhSLIAZ';
  expect(printed([record('T', { Id: id, Legacy__c: id, At: '2027-01-02T10:00:00.000+0000' })])[1]).toBe(
    `001D000000IqhSL\t${id}\t2027-01-02T10:00:00Z`,
  );
});

test('children that the org left out are counted', () => {
  const Contacts = { totalSize: 300, done: false, records: [record('Contact', { N: 1 })] };
  expect(tabulate([record('Account', { Contacts })])).toEqual({
    header: 'Contacts[N]',
    lines: [['[[1]]…+299', 2]],
    cut: true,
  });
});
