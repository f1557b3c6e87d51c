import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { ReinsError } from '../../core/errors.ts';
import { serverName } from '../../tools/mcp/pin.ts';

export const OPERATOR_FILE = 'mcp-servers.json';

const program = z.object({
  command: z.string().min(1),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.string()).default({}),
  cwd: z.string().optional(),
});

/** An origin, where `*` for the port means any. */
const origin = z.union([
  z
    .string()
    .regex(/^https?:\/\/[^/]+:\*$/)
    .toLowerCase(),
  z.url({ protocol: /^https?$/ }).transform((url) => new URL(url).origin),
]);

const operatorFile = z.strictObject({
  mcpServers: z.record(serverName, program).default({}),
  privateOrigins: z.array(origin).default([]),
});

export type Program = z.infer<typeof program>;
export type OperatorFile = z.infer<typeof operatorFile>;

/** What only someone with access to this machine may decide: which programs run, and which inner addresses are open. */
export async function readOperatorFile(home: string): Promise<OperatorFile> {
  let content: unknown = {};
  try {
    content = JSON.parse(new TextDecoder().decode(await readFile(join(home, OPERATOR_FILE))));
  } catch (error) {
    // The parser's own message quotes the text, which may hold a secret.
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw invalid('It cannot be read as JSON.');
  }
  const { data, error } = operatorFile.safeParse(content);
  if (data) return data;
  throw invalid(error.issues.map(({ path, message }) => `${path.join('.') || 'The top level'}: ${message}.`).join(' '));
}

function invalid(why: string): ReinsError {
  const message = `${OPERATOR_FILE} in the home of Reins is wrong. ${why}`;
  return new ReinsError('tool', 'invalid_servers_file', message, 'Whoever runs Reins should correct it.');
}
