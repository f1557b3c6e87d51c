import type { Call } from '../core/call.ts';
import type { Gate } from '../gate/gate.ts';
import type { Terminal } from './command.ts';
import type { Output } from './output.ts';

const POLL_MS = 250;
const BAR_WIDTH = 24;

/** Anything but a clear yes, Ctrl-C included, is a no. */
export async function confirm({ stdin, stdout }: Terminal, message: string): Promise<boolean> {
  const prompts = await import('@clack/prompts');
  return (await prompts.confirm({ message, initialValue: false, input: stdin, output: stdout })) === true;
}

/** Approves the card that `held` carries and no other, and shows progress until the call has an outcome. */
export async function approveAndWait(gate: Gate, userId: string, held: Call, out: Output): Promise<Call> {
  let watching = true;
  const watcher = setInterval(() => {
    // A look that fails costs one frame of progress. The approval reports its own errors.
    gate.get(userId, held.id).then(
      (call) => watching && out.progress(progressLine(call)),
      () => {},
    );
  }, POLL_MS);
  try {
    return await gate.approve(userId, held.id, { digest: held.card?.digest });
  } finally {
    watching = false;
    clearInterval(watcher);
  }
}

function progressLine({ progress }: Call): string {
  if (!progress || progress.total < 2) return 'Sending…';
  const bar = '█'.repeat(Math.floor((BAR_WIDTH * progress.done) / progress.total)).padEnd(BAR_WIDTH, '░');
  return `Sending ${bar} ${progress.done} of ${progress.total}`;
}
