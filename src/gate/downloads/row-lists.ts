import type { Value } from '../../core/json.ts';
import type { PlanSource } from '../../core/plan.ts';
import { writeCsv } from '../../files/csv-write.ts';
import type { Store } from '../../store/store.ts';
import type { PlannedCall } from '../calls/stored-call.ts';
import { type Fate, fatesOf } from './fates.ts';

/** The dry run in full: one line for each row, with the old and new value of each field that would change. */
export function planList(
  store: Store,
  call: PlannedCall,
  { fields }: Pick<PlanSource, 'fields'>,
): AsyncIterable<string> {
  const values = fields.flatMap((field) => [`${field} (old)`, `${field} (new)`]);
  const { source, lane } = call.plan.header;
  const header = ['Line', 'Action', 'Object', 'Id', 'Name', 'Reason', ...values];
  const cellsOf = ({ line, object, result, id, reason, sent }: Fate): string[] => {
    if (!sent) return [String(line || ''), result, object, id, '', reason, ...values.map(() => '')];
    const { step, row } = sent;
    const shown = (value: Value | undefined, cleared: string): string => {
      if ((source && object !== lane) || value === undefined) return '';
      const named = typeof value === 'string' && step.names && Object.hasOwn(step.names, value);
      return named ? `${step.names?.[value]} (${value})` : String(value ?? cleared);
    };
    const changes = fields.flatMap((field) => [shown(row.before[field], ''), shown(row.after[field], '#N/A')]);
    return [String(line || ''), step.operation, object, row.id ?? '', row.name ?? '', '', ...changes];
  };
  return writeCsv(header, lines(store, call, cellsOf));
}

export function report(store: Store, call: PlannedCall): AsyncIterable<string> {
  const cellsOf = ({ line, result, object, id, reason }: Fate): string[] => [
    String(line || ''),
    result,
    object,
    id,
    reason,
  ];
  return writeCsv(['Line', 'Result', 'Object', 'Id', 'Reason'], lines(store, call, cellsOf));
}

async function* lines(store: Store, call: PlannedCall, cellsOf: (fate: Fate) => string[]): AsyncIterable<string[][]> {
  for await (const fates of fatesOf(store, call)) yield fates.map(cellsOf);
}
