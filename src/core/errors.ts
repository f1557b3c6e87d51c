import { log } from './log.ts';

/** Who refused or failed, which tells the reader where a remedy lies. */
export type Layer = 'input' | 'agent' | 'policy' | 'salesforce' | 'tool' | 'model' | 'reins';

/** An error as it is stored, printed and shown to a model. It never holds a stack trace, a token or a server path. */
export interface Problem {
  /** Stable: snake_case for our own codes, Salesforce's own code in capitals for theirs. */
  code: string;
  layer: Layer;
  /** The facts. */
  message: string;
  /** What to do about it. */
  next?: string;
}

/** A failure whose text is safe to show. Anything else that is thrown is reported only as `internal_error`. */
export class ReinsError extends Error {
  readonly problem: Problem;

  constructor(layer: Layer, code: string, message: string, next?: string) {
    super(message);
    this.name = 'ReinsError';
    this.problem = next ? { code, layer, message, next } : { code, layer, message };
  }

  static from({ layer, code, message, next }: Problem): ReinsError {
    return new ReinsError(layer, code, message, next);
  }
}

export function toProblem(error: unknown): Problem {
  if (error instanceof ReinsError) return error.problem;
  log.error('An unexpected error.', error);
  return {
    code: 'internal_error',
    layer: 'reins',
    message: 'Reins met an unexpected error. The details are in its log.',
    next: 'Tell an admin.',
  };
}

export function describeProblem({ code, layer, message, next }: Problem): string {
  return `${code} (${layer}): ${message}${next ? `\nNext: ${next}` : ''}`;
}
