import type { Db } from '../store/database.ts';
import type { DefinitionRow } from '../store/tables.ts';
import { type Definition, type DefinitionId, labelOf } from './definition.ts';

export interface Version extends DefinitionId {
  version: number;
  /** A retired version repeats the definition before it, and takes it out of use. */
  retired: boolean;
  definition: Definition;
  savedBy: string;
  savedAt: string;
}

/** The newest version of every definition, retired ones too, by label. */
export type Latest = ReadonlyMap<string, Version>;

export async function readLatest(db: Db): Promise<Latest> {
  const newest = db
    .selectFrom('definitions')
    .select(({ fn }) => ['type', 'name', fn.max('version').as('version')])
    .groupBy(['type', 'name']);
  const rows = await db
    .selectFrom(newest.as('newest'))
    .innerJoin('definitions', (join) =>
      join
        .onRef('definitions.type', '=', 'newest.type')
        .onRef('definitions.name', '=', 'newest.name')
        .onRef('definitions.version', '=', 'newest.version'),
    )
    .selectAll('definitions')
    .orderBy('newest.name')
    .execute();
  return new Map(rows.map((row) => [labelOf(row), toVersion(row)]));
}

export function live(latest: Latest): Version[] {
  return [...latest.values()].filter(({ retired }) => !retired);
}

/** Newest first. */
export async function listVersions(db: Db, { type, name }: DefinitionId): Promise<Version[]> {
  const versions = db.selectFrom('definitions').selectAll().where('type', '=', type).where('name', '=', name);
  return (await versions.orderBy('version', 'desc').execute()).map(toVersion);
}

/** Every definition that was ever saved. */
export async function allDefinitions(db: Db): Promise<Definition[]> {
  return (await db.selectFrom('definitions').select('body').execute()).map(({ body }) => JSON.parse(body));
}

function toVersion(row: DefinitionRow): Version {
  return {
    type: row.type,
    name: row.name,
    version: row.version,
    retired: row.retired === 1,
    definition: JSON.parse(row.body),
    savedBy: row.saved_by,
    savedAt: new Date(row.saved_at).toISOString(),
  };
}
