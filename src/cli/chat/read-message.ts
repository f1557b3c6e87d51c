import { createInterface } from 'node:readline';
import type { Terminal } from '../command.ts';

/** Lines that arrive this close together were pasted, and make one message. */
const PASTE_MS = 20;

/** The person's next message, or nothing when they leave with Ctrl-C or Ctrl-D. `history` serves the arrow keys. */
export function readMessage(
  { stdin, stdout }: Terminal,
  history: string[],
  signal: AbortSignal,
): Promise<string | undefined> {
  stdout.write('\n');
  const editor = createInterface({ input: stdin, output: stdout, prompt: '> ', history, signal });
  const lines: string[] = [];
  let quiet: NodeJS.Timeout | undefined;
  editor.on('line', (line) => {
    lines.push(line);
    clearTimeout(quiet);
    quiet = setTimeout(() => editor.close(), PASTE_MS);
  });
  editor.prompt();
  return new Promise((resolve) => {
    editor.on('close', () => {
      if (lines.length === 0 || editor.line) stdout.write('\n');
      resolve(lines.length > 0 ? [...lines, editor.line].join('\n').trim() : undefined);
    });
  });
}
