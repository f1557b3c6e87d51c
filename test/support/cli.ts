import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import type { Env } from '../../src/app/settings.ts';
import { runCli } from '../../src/cli/run.ts';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

function finished(code: number | null, stdout: string, stderr: string) {
  return {
    code,
    stdout,
    stderr,
    /** Throws unless standard output is exactly one JSON value. */
    get json() {
      return JSON.parse(stdout);
    },
  };
}

/** Runs a command line inside this process, which is quick. It sees only the variables in `env`. */
export async function reins(args: string[], env: Env, input = '') {
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const printed = Promise.all([text(stdout), text(stderr)]);
  const stdin = Readable.from([Buffer.from(input)], { objectMode: false });
  const code = await runCli(args, { env, stdin, stdout, stderr, interrupted: () => new Promise(() => {}) });
  stdout.end();
  stderr.end();
  return finished(code, ...(await printed));
}

/** Starts the built binary. */
export function spawnReins(args: string[], env: Env): ChildProcessWithoutNullStreams {
  return spawn(process.execPath, [CLI, ...args], { env });
}

/** Runs the built binary to its end. */
export async function reinsProcess(args: string[], env: Env, input = '') {
  const child = spawnReins(args, env);
  child.stdin.end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return finished(code, stdout, stderr);
}
