import { changesRecords, type Step } from '../../core/plan.ts';
import { actionTransport } from './action.ts';
import { bulkTransport } from './bulk.ts';
import { mcpTransport } from './mcp.ts';
import { recordsTransport } from './records.ts';
import type { Transport } from './transport.ts';
import { undeleteTransport } from './undelete.ts';

const TRANSPORTS: Partial<Record<Step['transport'], Transport>> = {
  records: recordsTransport,
  bulk: bulkTransport,
  action: actionTransport,
  mcp: mcpTransport,
};

export function transportFor(step: Step): Transport {
  const { transport } = step;
  if (changesRecords(step) && step.operation === 'undelete') return undeleteTransport;
  const found = TRANSPORTS[transport];
  if (!found) throw new Error(`Nothing sends a step of the transport "${transport}".`);
  return found;
}
