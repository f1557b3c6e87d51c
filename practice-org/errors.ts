interface Details {
  /** The HTTP status; 400 unless given. */
  status?: number;
  fields?: string[];
  /** Further keys of the error body, such as `duplicateResult`. */
  extra?: Record<string, unknown>;
}

/** A refusal, with the code and wording that Salesforce gives it. */
export class OrgError extends Error {
  readonly errorCode: string;
  readonly status: number;
  readonly fields: string[] | undefined;
  readonly extra: Record<string, unknown> | undefined;

  constructor(errorCode: string, message: string, details: Details = {}) {
    super(message);
    this.errorCode = errorCode;
    this.status = details.status ?? 400;
    this.fields = details.fields;
    this.extra = details.extra;
  }
}

/** A refusal to save a record, blamed on the named fields. */
export function saveError(errorCode: string, message: string, ...fields: string[]): OrgError {
  return new OrgError(errorCode, message, { fields });
}

/** What is hidden from a user gets this answer too, so that it looks as if it did not exist. */
export function notFound(message = 'The requested resource does not exist'): OrgError {
  return new OrgError('NOT_FOUND', message, { status: 404 });
}
