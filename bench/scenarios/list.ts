import type { Scenario } from '../frame/scenario.ts';
import { access } from './access.ts';
import { agentTurns } from './agent-turns.ts';
import { manyTools } from './many-tools.ts';
import { orgRequests } from './org-requests.ts';
import { startUp } from './start-up.ts';
import { stdio } from './stdio.ts';
import { tokens } from './tokens.ts';
import { undo } from './undo.ts';

/** In the order of the table. */
export const SCENARIOS: Scenario[] = [
  // What a model and an org pay.
  tokens,
  orgRequests,
  // Speed and memory.
  stdio,
  access,
  startUp,
  manyTools,
  agentTurns,
  undo,
];
