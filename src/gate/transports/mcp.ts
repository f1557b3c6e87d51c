import type { McpStep } from '../../core/plan.ts';
import type { Transport } from './transport.ts';

export const mcpTransport: Transport<McpStep> = {
  send: (step, { servers }) => servers().send(step),
};
