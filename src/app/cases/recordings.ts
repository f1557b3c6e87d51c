import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { z } from 'zod';
import { ReinsError } from '../../core/errors.ts';

const part = z.union([
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('tool'), id: z.string(), tool: z.string(), input: z.string() }),
]);

const exchange = z.object({
  /** Digests of what the model was sent. */
  request: z.object({ prompt: z.string(), tools: z.string(), conversation: z.string() }),
  parts: z.array(part),
  finish: z.enum(['stop', 'length', 'content-filter', 'tool-calls', 'other']),
});

const recording = z.object({
  /** The case is replayed as on this day, so that every date in it comes out the same. */
  day: z.iso.date(),
  model: z.string(),
  contextTokens: z.number().positive(),
  exchanges: z.array(exchange),
});

export type Exchange = z.infer<typeof exchange>;
export type Recording = z.infer<typeof recording>;

/** The recordings of a file's cases lie beside it. */
function pathFor(casesFile: string): string {
  return `${casesFile.replace(/\.ya?ml$/i, '')}.recording.json`;
}

/** By the names of the cases. */
export async function readRecordings(casesFile: string): Promise<Map<string, Recording>> {
  const path = pathFor(casesFile);
  if (!existsSync(path)) return new Map();
  try {
    return new Map(Object.entries(z.record(z.string(), recording).parse(JSON.parse(await readFile(path, 'utf8')))));
  } catch (error) {
    const reason = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
    const next = 'Restore it, or delete it and run "reins test --record" with a model.';
    throw new ReinsError('input', 'invalid_recording', `${path} cannot be read as a recording: ${reason}`, next);
  }
}

export async function writeRecordings(casesFile: string, recordings: [name: string, Recording][]): Promise<void> {
  await writeFile(pathFor(casesFile), `${JSON.stringify(Object.fromEntries(recordings), null, 2)}\n`);
}
