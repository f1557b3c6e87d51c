import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readDate, readTime, toInstant } from '../../src/files/cells/dates.ts';
import { extractFile } from '../../src/files/extract.ts';
import { fileOf } from '../support/files.ts';
import { useHarness } from '../support/harness.ts';
import { importer, importTools } from '../support/imports.ts';
import { outsidePath } from './data.ts';

const bytesOf = (path) => readFileSync(outsidePath('csv', path));

async function recordsIn(path) {
  // Git stored these cases with bare line feeds.
  const content = path.endsWith('_crlf.csv') ? bytesOf(path).toString().replace(/\r?\n/g, '\r\n') : bytesOf(path);
  const [{ headers, rows }] = (await extractFile(fileOf(path, content))).tables;
  return rows.map(({ cells }) => Object.fromEntries(headers.map((header, at) => [header, cells[at]])));
}

test.each(Object.entries(JSON.parse(bytesOf('spectrum/expected.json').toString())))(
  'csv-spectrum: %s',
  async (name, expected) => {
    expect(await recordsIn(`spectrum/${name}`)).toEqual(expected);
  },
);

test.each([
  ['dataloader/csvtext_BOM_UTF8.csv', 2, { column1: 'row1-1', column3: 'row1-3' }],
  ['dataloader/csvtext_BOM_UTF16LE.csv', 2, { column1: 'row1-1', column3: 'row1-3' }],
  ['dataloader/csvEscapedQuotes.csv', 2, { column1: '"The Best" Account' }],
  ['dataloader/emptyFirstRowFieldValueInCsvTemplate.csv', 2, { NAME: 'account Update #0', WEBSITE: '' }],
  [
    'dataloader/insertTaskWithContactAsWhoCsv.csv',
    1,
    { 'Who:Contact-email': 'contactFor@PolymorphicMappingOfTask.com' },
  ],
  [
    'dataloader/accountsForInsert.csv',
    4,
    { Name: 'Company A', RichText: expect.stringContaining('style=" font-size') },
  ],
  ['salesforce/cli-single-column.csv', 10, { NAME: 'account Upsert #0' }],
  ['locale/cs-windows1250-semicolon.csv', 1, { 'Zaúčtovaná částka': '-1,00', 'Typ transakce': 'Jednorázová platba' }],
])('reads %s', async (path, count, first) => {
  const records = await recordsIn(path);
  expect([records.length, records[0]]).toEqual([count, expect.objectContaining(first)]);
});

test("reads Data Loader's times with their zones, and not its malformed ones", async () => {
  const instantsIn = async (path, column) =>
    (await recordsIn(`dataloader/${path}`)).map(({ [column]: text }) => {
      const [date] = readDate(text, 2047);
      return date && toInstant(date, readTime(text), 'UTC');
    });
  const instants = await instantsIn('timeZoneFormatTesting.csv', 'Date');
  expect(instants.slice(0, 3)).toEqual([
    '2009-07-14T18:14:45.000Z',
    '2009-07-14T06:14:45.000Z',
    '2009-07-14T12:14:45.000Z',
  ]);
  expect(instants).not.toContain(undefined);
  expect((await instantsIn('timeZoneFormatTestingWithErrors.csv', 'Date')).map(Boolean)).toEqual([
    true,
    false,
    false,
    true,
    true,
    true,
  ]);
});

const accounts = {
  object: 'Account',
  operation: 'insert',
  columns: { Name: 'Name', Phone: 'Phone', AnnualRevenue: 'AnnualRevenue' },
};
const deals = {
  object: 'Opportunity',
  operation: 'insert',
  columns: { Name: 'Name', CloseDate: 'CloseDate', StageName: { field: 'StageName', anyValue: true } },
};
const harness = useHarness({
  definitions: importTools({
    accounts,
    keyed: {
      ...accounts,
      operation: 'upsert',
      matchKey: 'External_Id__c',
      columns: { Name: 'Name', Oracle_Id__c: 'External_Id__c' },
    },
    deals,
    exported: { ...deals, columns: { ...deals.columns, Amount: 'Amount', Probability: 'Probability' } },
    dated: { ...deals, columns: { Name: 'Name', Date_Only: 'CloseDate' }, fixed: { StageName: 'Prospecting' } },
    trades: {
      ...deals,
      locale: 'pt-BR',
      columns: { Emissor: 'Name', 'Volume Financeiro R$': 'Amount', 'Data Negócio': 'CloseDate' },
      fixed: { StageName: 'Prospecting' },
    },
    by_label: {
      object: 'Contact',
      operation: 'insert',
      columns: { 'Contact1 First Name': 'FirstName', 'Contact1 Last Name': 'LastName' },
    },
    by_name: {
      object: 'Contact',
      operation: 'insert',
      columns: { npsp__Contact1_Firstname__c: 'FirstName', npsp__Contact1_Lastname__c: 'LastName' },
    },
  }),
});

test.each([
  ['accounts', 'salesforce/cli-semicolon.csv', [10, 0], { Phone: '415-555-0000', AnnualRevenue: 0 }],
  ['accounts', 'salesforce/cli-tab.csv', [10, 0], { Phone: '415-555-0000', AnnualRevenue: 0 }],
  ['keyed', 'dataloader/upsertAccountSmallTemplate.csv', [10, 0], { External_Id__c: '1-000000' }],
  [
    'deals',
    'salesforce/bulk-opportunities-partial-failure.csv',
    [7, 1],
    { StageName: 'GENERATED', CloseDate: '2003-04-05' },
  ],
  [
    'exported',
    'dataloader/opportunity-export.csv',
    [expect.any(Number), 0],
    { Amount: 500000, CloseDate: '2005-11-09' },
  ],
  ['exported', 'dataloader/opportunity-error-log.csv', [expect.any(Number), 0], { Amount: 500000, Probability: 100 }],
  ['dated', 'dataloader/dateWithTimeZone.csv', [2, 0], { CloseDate: '2010-10-14' }],
  [
    'trades',
    'locale/pt-BR-preamble-semicolon-decimal-comma.csv',
    [8, 0],
    { Amount: 81697.36, CloseDate: '2022-06-03' },
  ],
])('%s imports %s', async (tool, path, counts, first) => {
  const { card } = await importer(harness).dryRun(tool, bytesOf(path));
  expect([card.counts.create, card.counts.rejected]).toEqual(counts);
  expect(Object.fromEntries(card.changes[0].fields.map((each) => [each.field, each.new]))).toMatchObject(first);
});

test('refuses a file whose column is misnamed', async () => {
  const { error } = await importer(harness).dryRun(
    'deals',
    bytesOf('salesforce/bulk-opportunities-complete-failure.csv'),
  );
  expect(error).toMatchObject({ code: 'column_missing', message: expect.stringContaining('"StageName"') });
});

test.each(['by_label', 'by_name'])('takes neither header row of the NPSP template for data, %s', async (tool) => {
  const filled = `${bytesOf('salesforce/npsp-import-template.csv').toString().trimEnd()}\r\n,Ana,Lima\r\n`;
  const { card } = await importer(harness).dryRun(tool, filled);
  expect(card.changes.map(({ line, name }) => [line, name])).toEqual([[7, 'Ana Lima']]);
});
