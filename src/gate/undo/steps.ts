import type { LeftOutStep, Operation, RowChange, Step } from '../../core/plan.ts';
import { BULK_ABOVE_ROWS, inRequests, namesIn } from '../../tools/changes/requests.ts';
import type { Trail } from './history.ts';

/** Bulk API would read this text as an order to clear the field. */
const BULK_NULL = '#N/A';

/** What an undo does about some records of one object. */
export class Verdicts {
  readonly #operation: Operation;
  readonly #object: string;
  readonly #rows: RowChange[] = [];
  readonly #leftOut: LeftOutStep['rows'] = [];

  constructor(operation: Operation, object: string) {
    this.#operation = operation;
    this.#object = object;
  }

  send({ id, line, name }: Trail, row: RowChange): void {
    this.#rows.push({ id, line, ...row, name: row.name ?? name });
  }

  /** It is already as it was before the calls. */
  unchanged({ id, line }: Trail): void {
    this.#leftOut.push({ outcome: 'unchanged', id, line });
  }

  leaveAlone({ id, line, name }: Partial<Pick<Trail, 'id' | 'line' | 'name'>>, why: string): void {
    const record = [this.#object, name, id && `(${id})`].filter(Boolean).join(' ');
    this.#leftOut.push({ outcome: 'rejected', id, line, reason: `${record}: ${why}` });
  }

  *steps(names: Map<string, string>): Generator<Step> {
    const [operation, object, rows] = [this.#operation, this.#object, this.#rows];
    const mayUseBulk =
      operation !== 'undelete' &&
      rows.length > BULK_ABOVE_ROWS &&
      !rows.some(({ after }) => Object.values(after).includes(BULK_NULL));
    for (const request of inRequests(rows, mayUseBulk)) {
      const fields = [...new Set(request.rows.flatMap(({ before }) => Object.keys(before)))];
      yield {
        ...request,
        operation,
        object,
        names: namesIn(request.rows, fields, names),
        // An alert about a duplicate was true of the old values too.
        allowDuplicates: true,
        ...(operation === 'delete' && { onlyChildless: true }),
      };
    }
    if (this.#leftOut.length > 0) yield { transport: 'none', rows: this.#leftOut };
  }
}
