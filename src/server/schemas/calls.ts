import { z } from '@hono/zod-openapi';
import { CALL_STATUSES, type Call, CHANNELS, type OrgRequest } from '../../core/call.ts';
import type { Card, CardChange, CardField } from '../../core/card.ts';
import type { Phrase } from '../../core/phrase.ts';
import { EFFECTS } from '../../core/plan.ts';
import { count, json, problemSchema, schemaOf, text, time } from './common.ts';

export const environment = z.enum(['practice', 'sandbox', 'production']);
export const category = z.enum(['read', 'action']);
export const channel = z.enum(CHANNELS);
export const callStatus = z.enum(CALL_STATUSES);
export const effects = z.array(z.enum(EFFECTS));
export const OPERATIONS = ['create', 'update', 'delete', 'undelete'] as const;

const value = z.union([text, z.number(), z.boolean(), z.null()]);

const phrase = schemaOf<Phrase>('Phrase', {
  template: text.describe('English, with {{name}} slots'),
  values: z.record(text, z.union([text, z.number()])).optional(),
});

const field = schemaOf<CardField>('CardField', {
  field: text,
  label: text,
  old: value.optional(),
  new: value.optional(),
  oldName: text.optional(),
  newName: text.optional(),
});

const change = schemaOf<CardChange>('CardChange', {
  operation: z.enum(OPERATIONS),
  object: text,
  objectLabel: text,
  id: text.optional(),
  name: text.optional(),
  line: count.optional(),
  fields: z.array(field),
});

export const cardSchema = schemaOf<Card>('Card', {
  title: phrase,
  org: z.object({ name: text, environment }),
  actor: z.object({ id: text, name: text, username: text }),
  effects,
  counts: z.record(z.enum([...OPERATIONS, 'unchanged', 'rejected']), count),
  changes: z.array(change),
  rejected: z.array(z.object({ line: count.optional(), reason: text })),
  details: z.array(z.object({ label: phrase, value: text })),
  notes: z.array(phrase),
  isImport: z.literal(true).optional(),
  undoes: z.array(text).optional(),
  repeatOf: z.object({ id: text, at: time }).optional(),
  approvers: z
    .array(z.object({ rule: text, groups: z.array(text), permissionSets: z.array(text) }))
    .optional()
    .describe("Who must approve in the requester's place"),
  untrusted: z.array(text).optional().describe("Where the agent had read outsiders' text"),
  digest: text.describe('What an approval is bound to'),
  expiresAt: time,
});

export const callSchema = schemaOf<Call>('Call', {
  id: text,
  status: callStatus,
  text: text.describe('What the model reads'),
  card: cardSchema.optional(),
  error: problemSchema.optional(),
  userId: text,
  agent: text,
  tool: text,
  toolVersion: count,
  category,
  channel,
  args: json,
  recordId: text.optional(),
  conversationId: text.optional(),
  decidedBy: text.optional(),
  replacedBy: text.optional(),
  progress: z.object({ done: count, total: count }).optional(),
  orgRequests: z.array(schemaOf<OrgRequest>('OrgRequest', { method: text, path: text, status: count, ms: z.number() })),
  ms: z.number(),
  createdAt: time,
  updatedAt: time,
});
