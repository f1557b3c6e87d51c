import { z } from '@hono/zod-openapi';
import type { Entry, FileNote, Notice, RequestRecord } from '../../agent/entries.ts';
import type { TurnEvent } from '../../agent/events.ts';
import type { Conversation, Timeline, TranscriptItem } from '../../agent/history.ts';
import { callSchema, callStatus } from './calls.ts';
import { count, json, jsonObject, problemSchema, schemaOf, text, time } from './common.ts';
import { inputSchema, provider, withheld } from './tools.ts';

export const conversationSchema = schemaOf<Conversation>('Conversation', {
  id: text,
  userId: text,
  agent: text,
  recordId: text.optional(),
  title: text,
  status: z.enum(['running', 'paused', 'idle', 'failed', 'interrupted']),
  createdAt: time,
  updatedAt: time,
});

const files = z.array(schemaOf<FileNote>('FileNote', { handle: text, name: text, summary: text }));
const noticeShape = {
  type: z.literal('notice'),
  code: z.enum(['context_trimmed', 'iteration_limit', 'reply_cut_off', 'empty_reply']),
  text,
};
const notice = schemaOf<Notice>('Notice', noticeShape);
const failed = z.object({ type: z.literal('error'), error: problemSchema });

export const chatEventSchema: z.ZodType<TurnEvent | { type: 'conversation'; id: string }> = z
  .union([
    z.object({ type: z.literal('conversation'), id: text }),
    z.object({ type: z.literal('text'), delta: text }),
    z.object({ type: z.literal('tool-started'), id: text, tool: text, args: json }),
    z.object({ type: z.literal('call'), id: text, call: callSchema }),
    notice,
    z.object({ type: z.enum(['paused', 'done']), waiting: z.array(callSchema) }),
    failed,
  ])
  .openapi('ChatEvent');

export const transcriptItemSchema: z.ZodType<TranscriptItem> = z
  .union([
    z.object({ type: z.literal('user'), text, files }),
    z.object({ type: z.literal('assistant'), text }),
    z.object({ type: z.literal('call'), call: callSchema }),
    notice,
    failed,
  ])
  .openapi('TranscriptItem');

const place = { position: count, at: count.describe('Milliseconds since 1970') };
const model = z.object({ provider, name: text });
const usage = z.object({ input: count, output: count, cacheRead: count, cacheWrite: count });
const metadata = z.record(text, jsonObject).optional();

const request = schemaOf<RequestRecord>('RequestRecord', {
  setup: count,
  window: z.object({ from: count, dropped: count, clip: count.optional() }),
  closing: z.boolean(),
  digest: text,
  ms: z.number(),
});

const entry: z.ZodType<Entry> = z
  .union([
    z.object({
      ...place,
      type: z.literal('setup'),
      model,
      agentVersion: count,
      system: text,
      tools: z.array(z.object({ name: text, description: text, inputSchema })),
      findable: z.array(text),
      withheld,
    }),
    z.object({ ...place, type: z.literal('message'), text, files }),
    z.object({
      ...place,
      type: z.literal('reply'),
      model,
      request,
      parts: z.array(
        z.union([
          z.object({ type: z.enum(['text', 'reasoning']), text, metadata }),
          z.object({ type: z.literal('tool'), id: text, tool: text, input: text, metadata }),
        ]),
      ),
      finish: z.enum(['stop', 'length', 'content-filter', 'tool-calls', 'other']),
      firstTokenMs: z.number(),
      usage: usage.optional(),
      cost: z.number().optional(),
    }),
    z.object({ ...place, type: z.literal('failed-request'), request, problem: problemSchema, text }),
    z.object({
      ...place,
      type: z.enum(['results', 'outcomes']),
      results: z.array(z.object({ id: text, tool: text, callId: text, status: callStatus, text })),
    }),
    z.object({ ...place, ...noticeShape }),
    z.object({ ...place, type: z.literal('failure'), problem: problemSchema }),
  ])
  .openapi('Entry');

export const timelineSchema = schemaOf<Timeline>('Timeline', {
  conversation: conversationSchema,
  entries: z.array(entry),
  calls: z.record(text, callSchema),
  totals: z.object({ requests: count, modelMs: z.number(), usage, cost: z.number().optional().describe('In dollars') }),
});
