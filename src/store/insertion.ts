import { CompiledQuery } from 'kysely';
import type { Engine } from './migrations/migration.ts';

/** Written out, because every call passes here, and the query builder costs more than the insert. */
export function insertion(table: string, rows: object[], engine: Engine, suffix = ''): CompiledQuery {
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const parameters: unknown[] = [];
  const tuples = rows.map((row) => {
    const slots = columns.map((column) => {
      const position = parameters.push(Reflect.get(row, column) ?? null);
      return engine === 'postgres' ? `$${position}` : '?';
    });
    return `(${slots.join()})`;
  });
  return CompiledQuery.raw(
    `insert into ${table} ("${columns.join('","')}") values ${tuples.join()}${suffix}`,
    parameters,
  );
}
