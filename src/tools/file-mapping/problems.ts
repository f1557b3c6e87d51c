import { ReinsError } from '../../core/errors.ts';

/** A fault in the tool's settings, which no file can make up for. */
export function unsound(message: string, next: string): ReinsError {
  return new ReinsError('tool', 'invalid_mapping', message, next);
}

/** Why one row cannot be imported. It is returned, not thrown, since a file may have a million of them. */
export class Rejection {
  readonly reason: string;

  constructor(reason: string) {
    this.reason = reason;
  }
}
