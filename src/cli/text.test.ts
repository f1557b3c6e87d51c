import fc from 'fast-check';
import { expect, test } from 'vitest';
import { aligned, printable, render, styled, table } from './text.ts';

const anyText = fc.string({
  unit: fc.oneof(
    fc.constantFrom('\x1b', '\x9b', '\r', '\x07', '\u202e', '\\', '['),
    fc.string({ unit: 'binary', maxLength: 1 }),
  ),
});

test('no text can put a control character on the terminal', () => {
  fc.assert(
    fc.property(anyText, (text) => {
      expect(render(styled('red', text), false).replace(/[\t\n]/g, '')).not.toMatch(/[\p{Cc}\u202e]/u);
    }),
  );
});

test('spelling out control characters leaves JSON the same value', () => {
  fc.assert(fc.property(anyText, (text) => JSON.parse(printable(JSON.stringify(text))) === text));
});

test('our own styles are kept, around text that is spelt out', () => {
  expect(render(styled('red', 'Zoë\x1b[2J'), true)).toBe('\x1b[31mZoë\\u001b[2J\x1b[39m');
});

test('a cell cannot start a row of its own', () => {
  expect(render(table(['Id', 'Name'], [['1', 'a\n2  b']]), false)).toBe('Id  Name\n1   a 2  b');
});

test("a result's table is aligned, and its other lines are kept", () => {
  expect(render(aligned('2 rows\nId\tName\n1001\tZoë\n2\t\nNo more'), false)).toBe(
    '2 rows\nId    Name\n1001  Zoë\n2\nNo more',
  );
});
