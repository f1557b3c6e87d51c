import { mcpRoutes } from '../mcp-routes.ts';
import { otherServerRoutes } from '../mcp-servers-routes.ts';
import { oauthRoutes } from '../oauth/routes.ts';
import { agentEditorRoutes } from './agent-editor.ts';
import { agentRoutes } from './agents.ts';
import { auditRoutes } from './audit.ts';
import { builderRoutes } from './builder.ts';
import { callRoutes } from './calls.ts';
import { conversationRoutes } from './conversations.ts';
import { decisionRoutes } from './decisions.ts';
import { definitionRoutes } from './definitions.ts';
import { deployRoutes } from './deploys.ts';
import { fileRoutes } from './files.ts';
import { impactRoutes } from './impact.ts';
import { insightRoutes } from './insights.ts';
import { keyRoutes } from './keys.ts';
import { meRoutes } from './me.ts';
import { modelRoutes } from './model.ts';
import { orgRoutes } from './org.ts';
import { recordRoutes } from './records.ts';
import { replayRoutes } from './replay.ts';
import { sessionRoutes } from './session.ts';
import { signInRoutes } from './sign-in.ts';
import { stopRoutes } from './stops.ts';
import { undoRoutes } from './undo.ts';

/** Every route, under a name that is unique here. Each also needs a row in access.test.ts. */
export const ROUTES = {
  ...signInRoutes,
  ...sessionRoutes,
  ...meRoutes,
  ...agentRoutes,
  ...callRoutes,
  ...decisionRoutes,
  ...undoRoutes,
  ...recordRoutes,
  ...fileRoutes,
  ...conversationRoutes,
  ...definitionRoutes,
  ...deployRoutes,
  ...impactRoutes,
  ...replayRoutes,
  ...agentEditorRoutes,
  ...orgRoutes,
  ...builderRoutes,
  ...auditRoutes,
  ...insightRoutes,
  ...modelRoutes,
  ...stopRoutes,
  ...keyRoutes,
  ...mcpRoutes,
  ...oauthRoutes,
  ...otherServerRoutes,
};
