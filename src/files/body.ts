import { filledCells, foldsTo } from './header.ts';
import { type Row, type Rows, textOf } from './source.ts';

export interface TableRow extends Row {
  /** Why its cells cannot be trusted to stand under their headers. */
  fault?: string;
}

export interface Layout {
  header: Row;
  /** In CSV, a row's separators tell how many cells it has. A workbook stores only those that are filled. */
  delimited: boolean;
  /** Texts that only a header would hold, by column, folded. */
  headings: Map<number, string[]>;
}

const MAX_FOOTER_ROWS = 20;
const TOTAL = /^(grand ?|sub-? ?)?tota(l|ls|is|les)( geral| general)?:?( ?\(.*\))?$/i;
const FIGURE = /^(sum|count|avg|min|max|soma|contagem|suma|recuento|\P{L}*|R\$\P{L}*)$/iu;
const CUSTOM_FIELD = /__c$/i;
const RULE = /^[-=_*+: ]{3,}$/;
const REPORT_FOOTER =
  /^(copyright\b|©|confidential information|informa\S+ confidencia|(generated|exported) (by|on|at)\b|(gerado|generado) (por|em|el)\b)/i;

/**
 * The rows under the header that hold data. Repeated headers, rules, totals and a footer are passed to `skip`, so that
 * the caller can say what was left out.
 */
export async function* readBody(rows: Rows, layout: Layout, skip: (row: Row) => void): AsyncIterable<TableRow[]> {
  const width = layout.header.cells.length;
  const isTable = filledCells(layout.header) > 1;
  /** Lone cells, which are a footer if no data follows. */
  const lone: Row[] = [];
  let lastLine = layout.header.line;
  for await (const batch of rows) {
    const body: TableRow[] = [];
    for (const row of batch) {
      if (row.line <= layout.header.line) continue;
      if (isHeading(row, layout) || isRule(row) || (isTable && isTotal(row))) {
        skip(row);
        continue;
      }
      lone.push(row);
      const keep = filledCells(row) === 1 ? MAX_FOOTER_ROWS : 0;
      while (lone.length > keep) {
        const data = lone.shift() as Row;
        body.push(checked(data, width, layout.delimited));
        lastLine = data.line;
      }
    }
    if (body.length > 0) yield body;
  }
  const footer = lone.splice(footerStart(lone, lastLine, isTable && layout.delimited));
  footer.forEach(skip);
  if (lone.length > 0) yield lone.map((row) => checked(row, width, layout.delimited));
}

function checked(row: Row, width: number, delimited: boolean): TableRow {
  const { cells } = row;
  if (!delimited || cells.length === width) return row;
  const misfit = cells.length > width ? cells.slice(width).some(Boolean) : cells.length === 1 || row.open;
  if (!misfit) return row;
  const advice =
    cells.length > width ? ' Put quotes around a cell that holds the separator.' : ' It may have been cut off.';
  return { ...row, fault: `The header has ${width} cells, but this row has ${cells.length}.${advice}` };
}

/** A footer starts at a report's stock phrase, or has lines without the separators that every data row has. */
function footerStart(lone: Row[], lastLine: number, hasSeparators: boolean): number {
  const followsGap = (at: number): boolean => (lone[at]?.line ?? 0) > (lone[at - 1]?.line ?? lastLine) + 1;
  let start = lone.findIndex(({ cells }) => REPORT_FOOTER.test(textOf(cells.find(Boolean))));
  if (start < 0) start = lone.length;
  // A report puts its name on the line above, after an empty one.
  else if (followsGap(start - 1) && !followsGap(start)) start--;
  while (hasSeparators && lone[start - 1]?.cells.length === 1) start--;
  return start;
}

function isHeading({ cells }: Row, { headings }: Layout): boolean {
  if (headings.size < 2) return false;
  for (const [column, texts] of headings) {
    const text = textOf(cells[column]);
    if (!CUSTOM_FIELD.test(text) && !texts.some((heading) => foldsTo(text, heading))) return false;
  }
  return true;
}

function isRule({ cells }: Row): boolean {
  return cells.every((cell) => cell === '' || RULE.test(textOf(cell)));
}

function isTotal({ cells }: Row): boolean {
  const first = cells.findIndex(Boolean);
  return TOTAL.test(textOf(cells[first])) && cells.slice(first + 1).every((cell) => FIGURE.test(textOf(cell)));
}
