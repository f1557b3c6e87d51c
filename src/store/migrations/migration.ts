import type { ColumnDefinitionBuilder, Kysely } from 'kysely';

export type Engine = 'sqlite' | 'postgres';

/** Runs inside the transaction that records it, so it happens whole or not at all. */
export type Migration = (db: Kysely<unknown>, engine: Engine) => Promise<void>;

export const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
export const primary = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.primaryKey().notNull();

/** For a log's sequence number: SQLite stores rows in key order only when the type is spelt `integer`. */
export const sequenceType = (engine: Engine): 'integer' | 'bigint' => (engine === 'sqlite' ? 'integer' : 'bigint');
export const bytesType = (engine: Engine): 'blob' | 'bytea' => (engine === 'sqlite' ? 'blob' : 'bytea');
