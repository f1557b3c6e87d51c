import type { Scenario } from '../frame/scenario.ts';
import { access } from './access.ts';
import { agentTurns } from './agent-turns.ts';
import { auditSize, auditSizeOnPostgres } from './audit-size.ts';
import { consoleLists, firstLoad } from './console.ts';
import { http } from './http.ts';
import { impactPanel } from './impact-panel.ts';
import { importScale } from './import-scale.ts';
import { importSpeed } from './import-speed.ts';
import { interfaces } from './interfaces.ts';
import { kinds } from './kinds.ts';
import { manyTools } from './many-tools.ts';
import { nodes } from './nodes.ts';
import { openChats } from './open-chats.ts';
import { orgRequests } from './org-requests.ts';
import { sizes } from './sizes.ts';
import { soak } from './soak.ts';
import { startUp } from './start-up.ts';
import { stdio } from './stdio.ts';
import { testCases } from './test-cases.ts';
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
  http,
  agentTurns,
  openChats,
  soak,
  interfaces,
  kinds,
  sizes,
  importSpeed,
  importScale,
  undo,
  testCases,
  firstLoad,
  impactPanel,
  consoleLists,
  // In production.
  nodes,
  auditSize,
  auditSizeOnPostgres,
];
