import { createRequire } from 'node:module';
import type { Logger } from 'pino';

/** Ids, names of definitions, codes and counts. Never a token, an argument or anything read from a record. */
type Facts = Record<string, string | number | boolean | undefined>;

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;
type Level = (typeof LOG_LEVELS)[number];

const MAX_CAUSES = 3;
let threshold: Level = 'info';
let logger: Logger | undefined;

/** One JSON object a line, on standard error, since standard output may carry a result or MCP. */
export const log = {
  debug: (message: string, facts: Facts = {}): void => write('debug', message, facts),
  info: (message: string, facts: Facts = {}): void => write('info', message, facts),
  warn: (message: string, facts: Facts = {}): void => write('warn', message, facts),
  error: (message: string, error: unknown, facts: Facts = {}): void =>
    write('error', message, { ...facts, error: describeError(error) }),
};

export function setLogLevel(level: Level): void {
  threshold = level;
}

function write(level: Exclude<Level, 'silent'>, message: string, facts: object): void {
  if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(threshold)) return;
  // Most commands never log, so they do not load pino.
  const pino: typeof import('pino') = createRequire(import.meta.url)('pino');
  logger ??= pino(
    { level: 'debug', timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (label) => ({ level: label }) } },
    process.stderr,
  );
  logger[level](facts, message);
}

/** Libraries hang requests and rows on their errors, so only these few properties are taken. */
function describeError(error: unknown, depth = 0): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const { name, message, stack = '', cause, code } = error as NodeJS.ErrnoException;
  const frames = stack.slice(stack.indexOf(message) + message.length).match(/(?<=^ +at ).*/gm) ?? [];
  const causes = cause !== undefined && depth < MAX_CAUSES && { cause: describeError(cause, depth + 1) };
  return { type: name, code, message: withoutData(message), stack: frames, ...causes };
}

/** Parsers and databases quote the input that they refuse, and an address may hold a password. */
function withoutData(message: string): string {
  return message
    .slice(0, 500)
    .replace(/["'`{].*/s, '…')
    .replace(/\b[a-z][a-z\d+]*:\/\/\S+|\bBearer \S+|[\w!.=+-]{32,}/gi, '…');
}
