import { ReinsError } from '../../core/errors.ts';
import type { PlannedCall } from '../calls/stored-call.ts';
import { visibleCall } from '../calls/views.ts';
import type { GateContext } from '../context.ts';

/** What an import would do to each row; what became of each; and the rows to fix and import again. */
export const DOWNLOAD_KINDS = ['plan', 'report', 'rejected'] as const;
export type DownloadKind = (typeof DOWNLOAD_KINDS)[number];

export interface Download {
  /** Safe in a path or a header. */
  name: string;
  /** CSV, in pieces that are made as they are read. */
  text: AsyncIterable<string>;
}

export async function download(gate: GateContext, userId: string, id: string, kind: DownloadKind): Promise<Download> {
  const call = await visibleCall(gate, userId, id);
  const { source, undo } = call.plan?.header ?? {};
  const { planList, report } = await import('./row-lists.ts');
  if (undo && kind !== 'rejected') {
    const text = { plan: planList, report }[kind](gate.store, call as PlannedCall, undo);
    return { name: `undo-${call.id}-${kind}.csv`, text };
  }
  if (!source) {
    throw new ReinsError('input', 'no_download', `Call ${id} has no dry run of an import.`, 'Look at the call itself.');
  }
  const { rejectedRows } = await import('./rejected-rows.ts');
  const write = { plan: planList, report, rejected: rejectedRows }[kind];
  return { name: `import-${call.id}-${kind}.csv`, text: await write(gate.store, call as PlannedCall, source) };
}
