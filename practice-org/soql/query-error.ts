import { OrgError } from '../errors.ts';

/** A fault at one place in a query. `withPosition` turns it into the reply. */
export class QueryError extends OrgError {
  readonly at: number;

  constructor(errorCode: string, message: string, at: number) {
    super(errorCode, message);
    this.at = at;
  }
}

export function malformed(message: string, at: number): QueryError {
  return new QueryError('MALFORMED_QUERY', message, at);
}

/** Runs `work`, and gives any fault in the query an excerpt with a caret, as Salesforce does. */
export function withPosition<T>(soql: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof QueryError)) throw error;
    const lines = soql.slice(0, error.at).split('\n');
    const lead = lines.at(-1) ?? '';
    const shown = lead.slice(-40);
    const excerpt = shown + soql.slice(error.at, error.at + 40).split('\n')[0];
    const position = `ERROR at Row:${lines.length}:Column:${lead.length + 1}`;
    throw new OrgError(
      error.errorCode,
      `\n${excerpt.trimEnd()}\n${' '.repeat(shown.length)}^\n${position}\n${error.message}`,
    );
  }
}
