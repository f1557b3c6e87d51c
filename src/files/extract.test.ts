import { expect, test } from 'vitest';
import { docxOf, fileOf, pdfOf } from '../../test/support/files.ts';
import { describeAttachment } from './describe.ts';
import { extractFile } from './extract.ts';

const ORDERS = 'Orders of March\n\nSKU;Quantity;Note\n00123;4;"a; b"\n00456;1\n';

test('extracts rows and text into one shape', async () => {
  expect(await extractFile(fileOf('orders.csv', ORDERS))).toEqual({
    name: 'orders.csv',
    format: 'csv',
    text: null,
    tables: [
      {
        sheet: null,
        headers: ['SKU', 'Quantity', 'Note'],
        rows: [
          { line: 4, cells: ['00123', '4', 'a; b'] },
          { line: 5, cells: ['00456', '1', ''] },
        ],
      },
    ],
  });
  expect(await extractFile(fileOf('a.pdf', pdfOf('Invoice 7')))).toMatchObject({ text: 'Invoice 7', tables: [] });
  expect(await extractFile(fileOf('a.docx', docxOf(['Olá', 'R&D'])))).toMatchObject({ text: 'Olá\n\nR&D' });
});

test.each([
  ['file_has_no_text', 'scan.pdf', pdfOf('')],
  ['file_encrypted', 'locked.pdf', pdfOf('Invoice 7', { encrypted: true })],
  ['file_too_large', 'long.csv', `SKU,Note\n${`1,${'x'.repeat(1000)}\n`.repeat(1000)}`],
])('refuses with %s', async (code, name, content) => {
  await expect(extractFile(fileOf(name, content))).rejects.toMatchObject({ problem: { code } });
});

test('tells a model the headers and the row count, and no cell', async () => {
  expect(await describeAttachment(fileOf('orders.csv', ORDERS))).toBe('2 rows; columns "SKU", "Quantity", "Note"');
});
