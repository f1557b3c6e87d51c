import { ReinsError } from '../core/errors.ts';
import { formatOf } from './format.ts';
import type { FileSource } from './source.ts';
import { openTables, quoted, type Table } from './table.ts';

const MAX_SHEETS_SHOWN = 10;

/** All that a model learns of an attachment's content: its headers, and how many rows it has. */
export async function describeAttachment(file: FileSource): Promise<string> {
  try {
    const format = await formatOf(file);
    if (format === 'pdf' || format === 'docx') return `A ${format.toUpperCase()} document`;
    const tables = await openTables(file);
    const lines = [];
    for (const table of tables.slice(0, MAX_SHEETS_SHOWN)) lines.push(await describeTable(table));
    if (tables.length > MAX_SHEETS_SHOWN) lines.push(`and ${tables.length - MAX_SHEETS_SHOWN} more sheets`);
    return lines.join('\n');
  } catch (error) {
    if (!(error instanceof ReinsError)) throw error;
    return `${error.message} ${error.problem.next ?? ''}`.trim();
  }
}

async function describeTable(table: Table): Promise<string> {
  let rows = 0;
  for await (const batch of table.rows()) rows += batch.length;
  const sheet = table.sheet === undefined ? '' : `sheet ${quoted([table.sheet])}: `;
  return `${sheet}${rows} rows; columns ${quoted(table.headers.filter(Boolean))}`;
}
