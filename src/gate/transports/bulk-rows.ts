import Papa from 'papaparse';
import type { Problem } from '../../core/errors.ts';
import type { Value } from '../../core/json.ts';
import type { RecordsStep, RowChange, RowResult } from '../../core/plan.ts';
import { problemFromRow } from '../../salesforce/problems.ts';

/** An empty cell leaves a field alone; this clears it. */
const NULL = '#N/A';
const DATE_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d/;

function fieldsOf({ operation, rows }: RecordsStep): string[] {
  const fields = new Set(operation === 'create' ? [] : ['Id']);
  for (const { after } of rows) for (const field in after) fields.add(field);
  return [...fields];
}

function cellOf({ id, after }: RowChange, field: string): string {
  const value: Value | undefined = field === 'Id' ? id : after[field];
  if (value === undefined) return '';
  return value === null ? NULL : String(value);
}

export function toCsv(step: RecordsStep): string {
  const fields = fieldsOf(step);
  const data = step.rows.map((row) => fields.map((field) => cellOf(row, field)));
  return `${Papa.unparse({ fields, data }, { newline: '\n' })}\n`;
}

interface Echo {
  cells: string[];
  result: RowResult;
}

/**
 * Each row's result, or `undefined` where the job never reached it. Results come in any order and carry no row number,
 * so they are matched by what they echo; rows that are identical take their results in turn. Returns nothing when a
 * result fits no row.
 */
export function matchResults(
  step: RecordsStep,
  successes: string,
  failures: string,
): (RowResult | undefined)[] | undefined {
  const fields = identifyingFields(step);
  const results: (RowResult | undefined)[] = step.rows.map(() => undefined);
  let echoes = [...echoesIn(successes, fields), ...echoesIn(failures, fields)];
  for (const spell of [String, respelled]) {
    if (echoes.length === 0) break;
    const keyOf = (cells: string[]): string =>
      cells.length === 1 ? spell(cells[0] ?? '') : JSON.stringify(cells.map(spell));
    const waiting = new Map<string, number[]>();
    for (let position = step.rows.length - 1; position >= 0; position--) {
      if (results[position]) continue;
      const key = keyOf(fields.map((field) => cellOf(step.rows[position] as RowChange, field)));
      if (!waiting.get(key)?.push(position)) waiting.set(key, [position]);
    }
    echoes = echoes.filter(({ cells, result }) => {
      const position = waiting.get(keyOf(cells))?.pop();
      if (position !== undefined) results[position] = result;
      return position === undefined;
    });
  }
  return echoes.length === 0 ? results : undefined;
}

function identifyingFields(step: RecordsStep): string[] {
  if (step.operation !== 'create') return ['Id'];
  const { matchKey, rows } = step;
  return matchKey && rows.every(({ after }) => matchKey in after) ? [matchKey] : fieldsOf(step);
}

/** Salesforce may echo a value as it parsed it: 5 as 5.0, a time with another offset, #N/A as nothing. */
function respelled(cell: string): string {
  if (cell === NULL || cell === '') return '';
  if (Number.isFinite(Number(cell))) return String(Number(cell));
  return DATE_TIME.test(cell) ? String(Date.parse(cell)) : cell.toLowerCase().replace(/\s+/g, ' ');
}

function echoesIn(csv: string, fields: string[]): Echo[] {
  const [header = [], ...rows] = Papa.parse<string[]>(csv, { delimiter: ',', skipEmptyLines: true }).data;
  const columnOf = (name: string): number => header.findIndex((each) => each.toLowerCase() === name.toLowerCase());
  const [id, error, columns] = [columnOf('sf__Id'), columnOf('sf__Error'), fields.map(columnOf)];
  return rows.map((row) => ({
    cells: columns.map((column) => row[column] ?? ''),
    result: error < 0 ? { outcome: 'succeeded', id: row[id] } : { outcome: 'failed', problem: problemOf(row[error]) },
  }));
}

/** Reads `CODE:message:fields --`. */
function problemOf(error = ''): Problem {
  const [, statusCode = 'UNKNOWN_ERROR', rest = error] = /^([A-Z_]+):(.*)$/s.exec(error) ?? [];
  const [, message = rest, fields = ''] = /^(.*):([\w ,.]*)--\s*$/s.exec(rest) ?? [];
  return problemFromRow([{ statusCode, message, fields: fields.split(/[ ,]+/).filter(Boolean) }]);
}
