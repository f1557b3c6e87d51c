import { ReinsError } from '../../core/errors.ts';
import type { SourceColumn } from '../../core/plan.ts';
import type { TableRow } from '../../files/body.ts';
import { putsDayFirst, readDate } from '../../files/cells/dates.ts';
import { Evidence, type Notation } from '../../files/cells/notation.ts';
import { readNumber, usesDecimalComma } from '../../files/cells/numbers.ts';
import { fold } from '../../files/header.ts';
import { type Cell, type FileSource, unreadable } from '../../files/source.ts';
import { openTable, quoted, type Table } from '../../files/table.ts';
import { isNumberField, matchText } from '../../salesforce/fields.ts';
import { MAX_ROWS } from './config.ts';
import { type Convert, converterFor } from './convert.ts';
import type { Column, Mapping } from './mapping.ts';
import { Rejection } from './problems.ts';
import { type TwinOf, Twins } from './twins.ts';

export const DEFAULT_MAX_ROWS = 100_000;
const SKIPPED_LINES_KEPT = 30;
/** A two-digit year means at most this far ahead. */
const YEARS_AHEAD = 20;

/** A column of the mapping, fitted to one file. */
export interface FittedColumn extends Column, SourceColumn {
  /** Whether the notation decided any cell. */
  wasAmbiguous: boolean;
  valueIn(row: TableRow): ReturnType<Convert>;
}

/** What a first reading of the whole file shows, before anything is asked of the org. */
export interface Survey {
  table: Table;
  rows: number;
  columns: FittedColumn[];
  /** The first few lines under the header that hold no data, and how many there are. */
  skipped: { lines: number[]; count: number };
  twinOf: TwinOf;
}

export interface Surroundings {
  sheet: string | undefined;
  now: number;
  timeZone: string;
}

export async function surveyFile(mapping: Mapping, file: FileSource, around: Surroundings): Promise<Survey> {
  const fromFile = mapping.columns.filter(({ fixed }) => fixed === undefined);
  const wanted = fromFile.map((column) => ({ header: column.header, aliases: aliasesOf(column) }));
  const table = await openTable(file, wanted, around.sheet);
  const studies = mapping.columns.map((column, index) => new Study(column, table.positions[index], around));
  const key = mapping.key && studies[mapping.columns.indexOf(mapping.key)];
  const typed = studies.filter(({ reads }) => reads);
  const fitted = (study: Study): FittedColumn => study.conclude(mapping.config.locale);
  // A key that is a number or a date can be read only once its column's notation is known.
  if (key?.reads) await studyRows(mapping, file, table, [key]);
  const twins = key && twinsBy(fitted(key));
  const observers = [...typed.filter((study) => study !== key), ...(twins ? [twins] : [])];
  const { rows, skipped } = await studyRows(mapping, file, table, observers);
  return {
    table,
    rows,
    skipped,
    columns: studies.map(fitted),
    twinOf: (await twins?.conclude(table)) ?? (() => undefined),
  };
}

function twinsBy({ field, valueIn }: FittedColumn): Twins {
  return new Twins((row) => {
    const value = row.fault ? undefined : valueIn(row);
    return value === undefined || value === null || value instanceof Rejection ? undefined : matchText(field, value);
  });
}

function aliasesOf({ target, field }: Column): string[] {
  return [target, field.name, field.label];
}

async function studyRows(
  { config: { maxRows = DEFAULT_MAX_ROWS } }: Mapping,
  file: FileSource,
  table: Table,
  observers: { observe(row: TableRow): void }[],
): Promise<Pick<Survey, 'rows' | 'skipped'>> {
  const skipped: Survey['skipped'] = { lines: [], count: 0 };
  let rows = 0;
  for await (const batch of table.rows(
    ({ line }) => skipped.count++ < SKIPPED_LINES_KEPT && skipped.lines.push(line),
  )) {
    rows += batch.length;
    if (rows > maxRows) {
      const next = `Split the file${maxRows < MAX_ROWS ? ', or ask an admin to raise maxRows' : ''}.`;
      throw unreadable(
        file,
        'too_many_rows',
        `has more than ${maxRows.toLocaleString('en')} rows, this tool's limit`,
        next,
      );
    }
    for (const row of batch) if (!row.fault) for (const observer of observers) observer.observe(row);
  }
  if (rows === 0) throw unreadable(file, 'file_empty', 'has a header but no rows', 'Attach a file that has rows.');
  return { rows, skipped };
}

/** Watches one column go by, to learn how it writes numbers or dates. */
class Study {
  readonly reads: SourceColumn['reads'];
  readonly #column: Column;
  readonly #position: number;
  readonly #latestYear: number;
  readonly #timeZone: string;
  readonly #evidence = new Evidence();

  constructor(column: Column, position: number | undefined, { now, timeZone }: Surroundings) {
    const field = column.lookup?.by ?? column.field;
    this.#column = column;
    this.#position = position ?? -1;
    this.#timeZone = timeZone;
    this.#latestYear = new Date(now).getUTCFullYear() + (/birth/i.test(field.name) ? 0 : YEARS_AHEAD);
    if (isNumberField(field)) this.reads = 'number';
    else if (field.type === 'date' || field.type === 'datetime') this.reads = 'date';
  }

  observe(row: TableRow): void {
    const cell = this.#cellIn(row);
    if (typeof cell !== 'string' || cell === '') return;
    this.#evidence.add(this.reads === 'number' ? readNumber(cell) : readDate(cell, this.#latestYear), row.line, cell);
  }

  conclude(locale: string | undefined): FittedColumn {
    const column = this.#column;
    const notation = this.#evidence.decide(locale === undefined ? undefined : this.#notationIn(locale));
    if (notation === undefined) throw this.#ambiguity(locale);
    const how = { notation, latestYear: this.#latestYear };
    const convert = converterFor(column.lookup?.by ?? column.field, {
      ...how,
      timeZone: this.#timeZone,
      anyValue: column.anyValue,
    });
    return {
      ...column,
      ...how,
      reads: this.reads,
      aliases: aliasesOf(column),
      wasAmbiguous: this.#evidence.ambiguous !== undefined,
      valueIn: (row) => convert(this.#cellIn(row)),
    };
  }

  #cellIn({ cells }: TableRow): Cell {
    const { fixed, translations } = this.#column;
    const cell = fixed ?? cells[this.#position] ?? '';
    return translations?.get(fold(typeof cell === 'object' ? cell.text : cell)) ?? cell;
  }

  #notationIn(locale: string): Notation | undefined {
    const second = this.reads === 'date' ? putsDayFirst(locale) : usesDecimalComma(locale);
    return second === undefined ? undefined : second ? 1 : 0;
  }

  #ambiguity(locale: string | undefined): ReinsError {
    const { ambiguous, proofs } = this.#evidence;
    const at = ({ text = '', line = 0 } = {}): string => `${quoted([text])} on line ${line}`;
    const seen = proofs.flatMap((proof) => (proof ? at(proof) : []));
    const doubt = this.reads === 'date' ? 'the day or the month first' : 'a decimal point or a decimal comma';
    const conflict = seen.length > 1 ? ` The column has both: ${seen.join(' and ')}.` : '';
    const against = seen.length === 1 ? ` ${seen[0]} goes against the tool's locale, ${locale}.` : '';
    const rewrite = this.reads === 'date' ? 'write dates as 2027-04-03' : 'write numbers as 1250 or 1.25';
    return new ReinsError(
      'input',
      'column_ambiguous',
      `In the column ${quoted([this.#column.header])}, ${at(ambiguous)} could have ${doubt}.${conflict}${against}`,
      `Ask an admin to set the tool's \`locale\` to the file's, such as en-US or pt-BR, or ${rewrite}.`,
    );
  }
}
