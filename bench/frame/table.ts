import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem, type } from 'node:os';
import { cellsOf, HEADINGS, type Row } from './row.ts';

const PAGE = new URL('../../docs/benchmarks.md', import.meta.url);
const TABLE = /(?<=<!-- table -->\n)[\s\S]*(?=<!-- end of table -->)/;

/** Replaces one scenario's rows in the manual. The others keep theirs, in the order of `names`. */
export function writeTable(names: string[], measured: string, rows: Row[] | 'failed'): void {
  const page = readFileSync(PAGE, 'utf8');
  const before = page.match(TABLE)?.[0].split('\n') ?? [];
  const cells = rows === 'failed' ? [HEADINGS.map((_, at) => (at === 0 ? '**Did not run**' : ''))] : rows.map(cellsOf);
  const body = names.flatMap((name) =>
    name === measured
      ? cells.map((row) => line([`\`${name}\``, ...row]))
      : before.filter((old) => old.startsWith(`| \`${name}\` |`)),
  );
  const headings = ['Scenario', ...HEADINGS];
  const table = [machine(), '', line(headings), line(headings.map(() => '---')), ...body, ''].join('\n');
  writeFileSync(
    PAGE,
    page.replace(TABLE, () => table),
  );
}

function line(cells: string[]): string {
  return `| ${cells.join(' | ')} |`;
}

function machine(): string {
  const hardware = `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `Last measured on ${new Date().toISOString().slice(0, 10)}: ${hardware}, ${type()}, Node ${process.versions.node}.`;
}
