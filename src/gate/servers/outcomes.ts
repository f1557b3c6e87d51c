import { type CallToolResult, ProtocolError, ProtocolErrorCode, SdkHttpError } from '@modelcontextprotocol/client';
import { type Problem, ReinsError } from '../../core/errors.ts';
import type { StepOutcome } from '../../core/plan.ts';
import { cut } from '../transports/cut.ts';

type Redact = (text: string) => string;

const MAX_REASON_LENGTH = 300;

/** A server gives these before the tool's own code has run. */
const NEVER_RAN: number[] = [
  ProtocolErrorCode.ParseError,
  ProtocolErrorCode.InvalidRequest,
  ProtocolErrorCode.MethodNotFound,
  ProtocolErrorCode.InvalidParams,
];
const TURNED_AWAY = [400, 404, 405, 413, 429];

export function outcomeOfResult({ content, structuredContent, isError }: CallToolResult, redact: Redact): StepOutcome {
  const parts = content.map((part) => {
    if (part.type === 'text') return part.text;
    if (part.type === 'resource_link') return `${part.name}: ${part.uri}`;
    return part.type === 'resource' && 'text' in part.resource ? part.resource.text : `[${part.type} left out]`;
  });
  const output = cut(redact(parts.join('\n') || (JSON.stringify(structuredContent) ?? '')));
  if (!isError) return { state: 'done', rows: [{ outcome: 'succeeded', output }] };
  const problem: Problem = {
    code: 'tool_failed',
    layer: 'tool',
    message: output || 'The tool gave no reason.',
    next: 'Tell the user, or correct what the message names and call again.',
  };
  return { state: 'done', rows: [{ outcome: 'failed', problem }] };
}

/** For an error once the call has left. Unless the server clearly turned it away, it may have run. */
export function outcomeOfError(server: string, error: unknown, redact: Redact): StepOutcome {
  const problem = problemOf(server, error, redact);
  const turnedAway =
    problem.code === 'server_refused' ||
    (error instanceof ProtocolError && NEVER_RAN.includes(error.code)) ||
    (error instanceof SdkHttpError && TURNED_AWAY.includes(error.status));
  return { state: turnedAway ? 'not-sent' : 'unknown', problem };
}

/** It names no address and no command, since any user may read it. */
export function problemOf(server: string, error: unknown, redact: Redact): Problem {
  const own = causesOf(error).find((cause) => cause instanceof ReinsError);
  if (own) return own.problem;
  const message = `The server ${server} failed: ${redact(reasonOf(error)).slice(0, MAX_REASON_LENGTH)}`;
  return { code: 'server_failed', layer: 'tool', message, next: 'If it lasts, tell an admin.' };
}

function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return 'no reason was given.';
  if (error.name === 'TimeoutError') return 'it did not answer in time.';
  if (error instanceof SdkHttpError) return `it answered with HTTP ${error.status}.`;
  const system = causesOf(error).find((cause) => 'syscall' in cause) as NodeJS.ErrnoException | undefined;
  return system ? `it cannot be reached (${system.code}).` : error.message;
}

/** The SDK keeps the cause of a failed negotiation in `data`. */
function causesOf(error: unknown): Error[] {
  if (!(error instanceof Error)) return [];
  return [error, ...causesOf(error.cause ?? Reflect.get(error, 'data')?.cause)];
}
