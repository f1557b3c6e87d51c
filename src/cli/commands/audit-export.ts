import { EXPORT_FORMATS, exportAudit } from '../../app/audit-export.ts';
import { withReins } from '../../app/reins.ts';
import type { Invocation } from '../command.ts';
import { printPieces } from '../download.ts';
import { invalidUsage, moment, oneOf } from '../options.ts';

interface Options {
  format?: string;
  details?: boolean;
  from?: string;
  to?: string;
}

export function run(invocation: Invocation<[], Options>): Promise<number> {
  const { options, settings, out } = invocation;
  const format = oneOf('--format', options.format ?? 'jsonl', EXPORT_FORMATS);
  if (out.json && format === 'csv') throw invalidUsage('--format csv does not go with --json.', 'Leave one out.');
  const from = options.from === undefined ? undefined : moment('--from', options.from);
  const to = options.to === undefined ? undefined : moment('--to', options.to);
  return withReins(settings, async ({ store, signIn }) => {
    const reader = options.details ? (await signIn()).user : undefined;
    const text = exportAudit(store, format, { from, to, reader });
    await printPieces(invocation, out.json ? asArray(text) : text);
    return 0;
  });
}

/** JSON Lines as one JSON value. A line break inside an entry is always escaped, so each one here ends an entry. */
async function* asArray(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let separator = '';
  yield '[';
  for await (const piece of pieces) {
    if (piece === '') continue;
    yield separator + piece.trimEnd().replaceAll('\n', ',\n');
    separator = ',\n';
  }
  yield ']\n';
}
