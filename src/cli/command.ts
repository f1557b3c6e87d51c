import type { Readable } from 'node:stream';
import type { Env, Settings } from '../app/settings.ts';
import type { Output, OutputStream } from './output.ts';

/** What the command line touches of its process, so that it can also run inside another. */
export interface Terminal {
  env: Env;
  stdin: Readable & { isTTY?: boolean };
  stdout: OutputStream;
  stderr: OutputStream;
  /** Resolves when the process is asked to end. Until a command calls this, Ctrl-C ends it at once. */
  interrupted(): Promise<void>;
}

/** One run of a command. `Options` has each flag in camel case; `Args` has the arguments in order. */
export interface Invocation<Args = [], Options = object> extends Terminal {
  args: Args;
  options: Options;
  settings: Settings;
  out: Output;
}

export interface Command {
  /** One word, or a group and a word, such as `audit verify`. */
  name: string;
  summary: string;
  /** From `<required>`, `[optional]` or `<many...>` to its meaning. */
  arguments?: Record<string, string>;
  /** From `--flag` or `-m, --message <text>` to its meaning. `--json` and `--profile` come with every command. */
  options?: Record<string, string>;
  /** `run` gives the exit code. What it throws is printed as an error, and exits 1. */
  load(): Promise<{ run(invocation: Invocation<never, never>): Promise<number> }>;
}
