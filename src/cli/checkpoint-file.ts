import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { ReinsError } from '../core/errors.ts';
import type { Checkpoint } from '../store/audit-signature.ts';

const text = z.string();
const checkpoints = z.array(z.object({ seq: z.int().min(1), hash: text, at: text, publicKey: text, signature: text }));

/** Reads what `audit checkpoint` and the API give, also when several were appended to one file. */
export async function readCheckpoints(path: string): Promise<Checkpoint[]> {
  const content = await readFile(path, 'utf8').catch(({ code }: NodeJS.ErrnoException) => {
    throw new ReinsError('input', 'unreadable_file', `${path} cannot be read (${code}).`, 'Check the path.');
  });
  try {
    // A checkpoint is a flat object, so no brace stands inside one.
    return checkpoints.min(1).parse(content.match(/\{[^{}]*\}?/g)?.map((each) => JSON.parse(each)));
  } catch {
    const next = 'Give a file that holds the output of "reins audit checkpoint", in UTF-8 and unedited.';
    throw new ReinsError('input', 'invalid_checkpoint', `${path} does not hold checkpoints, or one is damaged.`, next);
  }
}
