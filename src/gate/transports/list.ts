import type { Step } from '../../core/plan.ts';
import { actionTransport } from './action.ts';
import { bulkTransport } from './bulk.ts';
import { mcpTransport } from './mcp.ts';
import { recordsTransport } from './records.ts';
import type { Transport } from './transport.ts';

const TRANSPORTS: Partial<Record<Step['transport'], Transport>> = {
  records: recordsTransport,
  bulk: bulkTransport,
  action: actionTransport,
  mcp: mcpTransport,
};

export function transportFor({ transport }: Step): Transport {
  const found = TRANSPORTS[transport];
  if (!found) throw new Error(`Nothing sends a step of the transport "${transport}".`);
  return found;
}
