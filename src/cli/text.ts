import { styleText } from 'node:util';

type Format = Parameters<typeof styleText>[0];

/** Text for a terminal. The parts of a list are joined as they are. Only `styled` can produce an escape sequence. */
export type Text = string | { format: Format; text: Text } | Text[];

export function styled(format: Format, text: Text): Text {
  return { format, text };
}

export function lines(rows: Text[]): Text {
  return rows.map((row, index) => (index === 0 ? row : ['\n', row]));
}

/** Control characters other than tab and line feed, and the marks that reorder or break a line. */
const UNSAFE = /(?![\t\n])[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Spells out whatever could drive a terminal. JSON stays the same value, because the spelling is JSON's own. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function render(text: Text, color: boolean): string {
  if (typeof text === 'string') return printable(text.replaceAll('\r\n', '\n'));
  if (Array.isArray(text)) return text.map((part) => render(part, color)).join('');
  const inner = render(text.text, color);
  return color ? styleText(text.format, inner, { validateStream: false }) : inner;
}

/** A longer cell is printed whole, and pushes the rest of its own row to the right. */
const WIDEST_COLUMN = 60;

/** Aligned columns. A cell stays on its line, so that data cannot pose as another row. */
export function table(header: string[], rows: string[][]): Text {
  const cells = [header, ...rows].map((row) => row.map((cell) => printable(cell.replace(/[\t\n]/g, ' '))));
  const widths = header.map((_, column) =>
    cells.reduce((most, row) => Math.max(most, Math.min(row[column]?.length ?? 0, WIDEST_COLUMN)), 0),
  );
  const padded = cells.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  '));
  return lines(padded.map((row, index) => (index === 0 ? styled('dim', row.trimEnd()) : row.trimEnd())));
}

/** A result for a person: each run of tab-separated lines becomes aligned columns, and other lines stay as they are. */
export function aligned(text: string): Text {
  const runs: string[][][] = [];
  for (const cells of text.split('\n').map((row) => row.split('\t'))) {
    const run = runs.at(-1);
    if (cells.length > 1 && run?.[0]?.length === cells.length) run.push(cells);
    else runs.push([cells]);
  }
  return lines(runs.map(([header = [], ...rows]) => (rows.length > 0 ? table(header, rows) : header.join('\t'))));
}
