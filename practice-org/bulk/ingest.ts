import Papa from 'papaparse';
import { OrgError, saveError } from '../errors.ts';
import { deleteRecord } from '../records/delete.ts';
import { keyField, type RecordInput, takeField } from '../records/input.ts';
import { createRecord, updateRecord } from '../records/save.ts';
import { type Session, visibleField, visibleParent } from '../records/session.ts';
import { keyOf } from '../records/table.ts';
import { upsertRecord } from '../records/upsert.ts';
import { idOf } from '../rest/sobjects.ts';
import type { Field, SObject, Value } from '../schema/model.ts';
import { DELIMITERS, type Job, type JobSettings, LINE_ENDINGS } from './job.ts';

/** Salesforce saves this many rows at a time, and a key may occur only once among them. */
const CHUNK_ROWS = 200;
const NULL_CELL = '#N/A';

/** Puts one cell into a record. */
type Column = (input: RecordInput, cell: string) => void;

/** A fault in the file as a whole. No row is saved. */
class UnusableUpload extends Error {}

/** Saves the rows of a job's upload, and leaves its state and results in the job. */
export function processJob(session: Session, object: SObject, job: Job): void {
  try {
    const [header = [], ...rows] = parseUpload(job);
    const { successes, failures } = saveRows(session, object, job.info, header, rows);
    // Salesforce promises no order. Reversing it makes a client that counts on one fail here, too.
    job.successfulResults = toCsv(job.info, [['sf__Id', 'sf__Created', ...header], ...successes.reverse()]);
    job.failedResults = toCsv(job.info, [['sf__Id', 'sf__Error', ...header], ...failures.reverse()]);
    job.unprocessedrecords = toCsv(job.info, [header]);
    Object.assign(job.info, {
      state: 'JobComplete',
      numberRecordsProcessed: rows.length,
      numberRecordsFailed: failures.length,
    });
  } catch (error) {
    if (!(error instanceof UnusableUpload)) throw error;
    Object.assign(job.info, { state: 'Failed', errorMessage: error.message });
  }
}

function parseUpload({ info, unprocessedrecords }: Job): string[][] {
  const text = unprocessedrecords?.toString() ?? '';
  const ending = /\r?\n/.exec(text)?.[0];
  if (ending && ending !== LINE_ENDINGS[info.lineEnding]) {
    throw new UnusableUpload(
      `ClientInputError : LineEnding is invalid on user data. Current LineEnding setting is ${info.lineEnding}`,
    );
  }
  // Papa drops a byte order mark, where Salesforce takes it for a part of the first column's name.
  if (text.startsWith('\uFEFF'))
    throw new UnusableUpload(`InvalidBatch : Field name not found : ${/^.\w*/.exec(text)?.[0]}`);
  const format = { delimiter: DELIMITERS[info.columnDelimiter], newline: LINE_ENDINGS[info.lineEnding] };
  const { data, errors } = Papa.parse<string[]>(text, { ...format, skipEmptyLines: true });
  if (errors[0]) throw new UnusableUpload(`InvalidBatch : Failed to parse CSV. ${errors[0].message}`);
  if (data.length < 2) throw new UnusableUpload('InvalidBatch : No records to process');
  return data;
}

function toCsv({ columnDelimiter, lineEnding }: JobSettings, rows: string[][]): Buffer {
  const newline = LINE_ENDINGS[lineEnding];
  return Buffer.from(Papa.unparse(rows, { delimiter: DELIMITERS[columnDelimiter], newline, quotes: true }) + newline);
}

/** A header is a field, `Account.External_Id__c`, or for a polymorphic parent `User:Owner.Email`. */
function columnOf(session: Session, object: SObject, header: string): Column {
  const [, type, name = '', key] = /^(?:(\w+):)?(\w+)(?:\.(\w+))?$/.exec(header) ?? [];
  if (!(key ? visibleParent : visibleField)(session, object, name)) {
    throw new UnusableUpload(`InvalidBatch : Field name not found : ${header}`);
  }
  return (input, cell) => {
    if (cell === NULL_CELL) input[name] = null;
    else if (cell !== '') input[name] = key ? { attributes: type && { type }, [key]: cell } : cell;
  };
}

function saveRows(
  session: Session,
  object: SObject,
  settings: JobSettings,
  header: string[],
  rows: string[][],
): { successes: string[][]; failures: string[][] } {
  const columns = header.map((name) => columnOf(session, object, name));
  if (settings.operation.toLowerCase().endsWith('delete') && header.join().toLowerCase() !== 'id') {
    throw new UnusableUpload("InvalidBatch : The 'delete' batch must contain only ids");
  }
  const key =
    settings.operation === 'upsert' ? keyField(session, object, settings.externalIdFieldName ?? '') : undefined;
  const keyAt = header.findIndex((name) => name.toLowerCase() === key?.name.toLowerCase());
  const keyIn = (cells: string[]): Value => (key && cells[keyAt] ? keyOf(key, cells[keyAt].trim()) : null);
  const [successes, failures]: [string[][], string[][]] = [[], []];

  for (let start = 0; start < rows.length; start += CHUNK_ROWS) {
    const chunk = rows.slice(start, start + CHUNK_ROWS);
    const uses = new Map<Value, number>();
    for (const value of chunk.map(keyIn)) uses.set(value, (uses.get(value) ?? 0) + 1);
    for (const cells of chunk) {
      try {
        if (cells.length !== columns.length)
          throw saveError('INVALID_FIELD', `Expected ${columns.length} cells, found ${cells.length}`);
        if (key && keyIn(cells) !== null && uses.get(keyIn(cells)) !== 1) {
          throw saveError('DUPLICATE_VALUE', `Duplicate external id specified: ${cells[keyAt]}`, key.name);
        }
        const input: RecordInput = {};
        for (const [index, put] of columns.entries()) put(input, cells[index] ?? '');
        const { id, created } = session.store.atomically(() => saveRow(session, object, settings, key, input));
        successes.push([id, String(created), ...cells]);
      } catch (error) {
        if (!(error instanceof OrgError)) throw error;
        const code = error.errorCode === 'JSON_PARSER_ERROR' ? 'INVALID_FIELD' : error.errorCode;
        const id = cells[header.findIndex((name) => name.toLowerCase() === 'id')] ?? '';
        failures.push([
          id,
          `${code}:${error.message}:${error.fields?.join(' ') ?? ''} --`,
          ...header.map((_, index) => cells[index] ?? ''),
        ]);
      }
    }
  }
  return { successes, failures };
}

function saveRow(
  session: Session,
  object: SObject,
  { operation }: JobSettings,
  key: Field | undefined,
  input: RecordInput,
): { id: string; created: boolean } {
  if (key) return upsertRecord(session, object, key, input);
  if (operation === 'insert') return { id: createRecord(session, object, input), created: true };
  const { value, rest } = takeField(input, 'Id');
  if (!value)
    throw saveError(
      'MISSING_ARGUMENT',
      `Id not specified in ${operation === 'update' ? 'an update' : 'a delete'} call`,
    );
  const id = idOf(object, String(value));
  if (operation === 'update') updateRecord(session, object, id, rest);
  else deleteRecord(session, object, id);
  if (operation === 'hardDelete') session.store.setBinned(object, id, undefined);
  return { id, created: false };
}
