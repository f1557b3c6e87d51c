import { z } from '@hono/zod-openapi';
import type { Change } from '../../definitions/changes.ts';
import type { Definition } from '../../definitions/definition.ts';
import type { Report } from '../../definitions/save.ts';
import type { Version } from '../../definitions/stored.ts';
import { count, findingSchema, type ShapeOf, schemaOf, text, time } from './common.ts';

export const definitionType = z.enum(['tool', 'agent']);

/** As it arrives. Its faults are reported as findings, key by key. */
export const draft = z.record(text, z.unknown()).describe('A tool or an agent: see /api/definitions/schema');

const definition: z.ZodType<Definition> = z
  .union([z.looseObject({ tool: text, kind: text }), z.looseObject({ agent: text })])
  .openapi('Definition', { description: 'As its admin wrote it. /api/definitions/schema has every key.' });

export const versionSchema = schemaOf<Version>('Version', {
  type: definitionType,
  name: text,
  version: count,
  retired: z.boolean(),
  definition,
  savedBy: text,
  savedAt: time,
});

const change = schemaOf<Change>('Change', {
  type: definitionType,
  name: text,
  outcome: z.enum(['created', 'updated', 'unchanged', 'retired']),
  version: count,
  before: definition.optional(),
  after: definition.optional(),
});

export const reportShape: ShapeOf<Report> = {
  changes: z.array(change),
  errors: z.array(findingSchema),
  warnings: z.array(findingSchema),
  drafts: z.array(findingSchema),
  checkedInOrg: z.boolean(),
};

export const reportSchema = schemaOf<Report>('Report', reportShape);
