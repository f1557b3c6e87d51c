import { type Row, textOf } from './source.ts';

/** How many rows, blank ones aside, may stand above the header. */
const MAX_TITLE_ROWS = 100;

export interface Header {
  row: Row;
  /** How many of the wanted columns it has. */
  matches: number;
  /** The share of the rows below it that are as wide as it is. */
  regularity: number;
}

/** Words compared as a person would: without case, accents, sort arrows or the kind of gap between them. */
export function fold(words: string): string {
  if (/^[\w @.-]*$/.test(words)) return words.replace(/[ _-]/g, '').toLowerCase();
  return words
    .normalize('NFKD')
    .replace(/[\p{M}\p{Cf}]/gu, '')
    .replace(/[\s_\p{Pd}↑↓]+/gu, '')
    .replace(/[‘’]/g, "'")
    .toLowerCase();
}

/** `fold(words) === folded`, quickly for the usual case that they differ in a plain first or last letter or digit. */
export function foldsTo(words: string, folded: string): boolean {
  const differs = (own = '', other = ''): boolean => /[a-z\d]/i.test(own) && own.toLowerCase() !== other;
  return !differs(words[0], folded[0]) && !differs(words.at(-1), folded.at(-1)) && fold(words) === folded;
}

export function filledCells({ cells }: Row): number {
  return cells.reduce((count: number, cell) => (cell ? count + 1 : count), 0);
}

/** The first row with the most wanted columns or, when none has any, the first that is about as full as the fullest. */
export function findHeader(opening: Row[], wanted: string[]): Header | undefined {
  const rows = opening.slice(0, MAX_TITLE_ROWS + 1);
  const names = wanted.map(fold);
  const counts = rows.map(({ cells }) => {
    const present = new Set(cells.map((cell) => fold(textOf(cell))));
    return names.filter((name) => present.has(name)).length;
  });
  const matches = Math.max(0, ...counts);
  const fullest = Math.max(...rows.map(filledCells));
  const index = matches > 0 ? counts.indexOf(matches) : rows.findIndex((row) => filledCells(row) >= 0.75 * fullest);
  const row = rows[index];
  if (!row) return undefined;
  const below = rows.slice(index + 1);
  const regular = below.filter(({ cells }) => cells.length === row.cells.length);
  return { row, matches, regularity: (regular.length + 1) / (below.length + 1) };
}

/** Sorts the best first: by wanted columns, then by how many columns hold steady down the rows. */
export function compareHeaders(a: Header, b: Header): number {
  const steadyColumns = ({ row, regularity }: Header): number => filledCells(row) * regularity ** 2;
  return b.matches - a.matches || steadyColumns(b) - steadyColumns(a);
}
