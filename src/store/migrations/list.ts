import { createAttachments } from './attachments.ts';
import { createAudit } from './audit.ts';
import { createCalls } from './calls.ts';
import { createCheckpoints } from './checkpoints.ts';
import { createConversations } from './conversations.ts';
import { createCounters } from './counters.ts';
import { createCredentials } from './credentials.ts';
import { createDefinitions } from './definitions.ts';
import { createDeploys } from './deploys.ts';
import { createMcp } from './mcp.ts';
import type { Migration } from './migration.ts';
import { createNotices } from './notices.ts';
import { createSecrets } from './secrets.ts';
import { createSummaries } from './summaries.ts';

/** In order. A released migration is never changed, renamed or removed; add another below it. */
export const MIGRATIONS: Record<string, Migration> = {
  audit: createAudit,
  calls: createCalls,
  attachments: createAttachments,
  conversations: createConversations,
  counters: createCounters,
  definitions: createDefinitions,
  credentials: createCredentials,
  secrets: createSecrets,
  mcp: createMcp,
  notices: createNotices,
  deploys: createDeploys,
  checkpoints: createCheckpoints,
  summaries: createSummaries,
};
