import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { Json } from '../../core/json.ts';
import { writeCsv } from '../../files/csv-write.ts';
import { sampleValue } from '../changes/sample.ts';
import type { RunContext, SampleFile } from '../kind.ts';
import type { Column, Mapping } from './mapping.ts';

/** A file of one made-up row. Cells that must name a record name one that the user can see. */
export async function sampleFile(mapping: Mapping, context: RunContext): Promise<SampleFile> {
  const columns = mapping.columns.filter(({ fixed }) => fixed === undefined);
  const cells = await Promise.all(
    columns.map(async (column) => String((await sampleCell(mapping, column, context)) ?? '')),
  );
  const headers = columns.map(({ header }) => header);
  return { name: 'sample.csv', bytes: await buffer(writeCsv(headers, Readable.from([[cells]]))) };
}

async function sampleCell(
  { object, config, key }: Mapping,
  column: Column,
  context: RunContext,
): Promise<Json | undefined> {
  const { field, lookup, translations } = column;
  if (column === key && (config.operation === 'update' || field.name === 'Id')) {
    return storedValue(context, object.name, field.name);
  }
  if (translations?.size) return [...translations.keys()][0];
  if (!lookup) return sampleValue(context, field);
  const [parent] = lookup.reads;
  if (parent) return storedValue(context, parent.object, parent.fields?.[0] ?? 'Name');
  return object.recordTypeInfos.find(({ available, master }) => available && !master)?.name;
}

async function storedValue({ org }: RunContext, object: string, field: string): Promise<Json | undefined> {
  const { records } = await org.query(`SELECT ${field} FROM ${object} WHERE ${field} != null LIMIT 1`);
  return records[0]?.[field];
}
