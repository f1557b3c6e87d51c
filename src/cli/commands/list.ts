import type { Command } from '../command.ts';

export const COMMON_OPTIONS = {
  '--json': 'Print one JSON value on standard output, and nothing else',
  '--profile <name>': 'Use a separate home, such as one for a sandbox',
};

/** The first word of two-word commands. */
export const GROUPS: Record<string, string> = {
  audit: 'Read and check the audit trail',
};

/**
 * In the order of `reins --help`. Each command is a file in this folder that exports `run`; most wrap their work in
 * `asUser` from app/reins.ts. After a change here, `npm run docs` brings docs/cli.md up to date.
 */
export const COMMANDS: Command[] = [];
