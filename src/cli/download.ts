import { pipeline } from 'node:stream/promises';
import { asUser } from '../app/reins.ts';
import { ReinsError } from '../core/errors.ts';
import { DOWNLOAD_KINDS } from '../gate/downloads/download.ts';
import type { Invocation } from './command.ts';
import { oneOf } from './options.ts';

export function printDownload(invocation: Invocation<[string?]>, given: string): Promise<number> {
  const {
    args: [id],
    settings,
    out,
  } = invocation;
  const kind = oneOf('--download', given, DOWNLOAD_KINDS);
  if (id === undefined || out.json) {
    const message = '--download prints one call as CSV, so it needs an id and does not go with --json.';
    throw new ReinsError('input', 'invalid_option', message, `Run: reins calls ID --download ${kind} > ${kind}.csv`);
  }
  return asUser(settings, async ({ gate, user }) => {
    const { text } = await gate.download(user.id, id, kind);
    await printPieces(invocation, text);
    return 0;
  });
}

/** On a screen, control characters in the text are shown instead of obeyed. */
export async function printPieces(
  { out, stdout }: Pick<Invocation, 'out' | 'stdout'>,
  text: AsyncIterable<string>,
): Promise<void> {
  if (out.onScreen && !out.json) for await (const piece of text) out.write(piece.replaceAll('\r\n', '\n'));
  else await pipeline(text, stdout, { end: false });
}
