import type { Chat } from '../agent/chat.ts';
import type { ModelResolver } from '../agent/model-settings.ts';
import type { Deploys } from '../app/deploy.ts';
import type { Reins } from '../app/reins.ts';
import type { Env } from '../app/settings.ts';
import type { Cookie } from './auth/cookies.ts';
import type { Credentials } from './auth/credentials.ts';
import type { McpServices } from './mcp-services.ts';
import type { Rates } from './rates.ts';
import type { Site } from './site.ts';

/** What every route can reach. None of it holds state that another node would need. */
export interface Services extends Reins {
  env: Env;
  models: ModelResolver;
  chat: Chat;
  deploys: Deploys;
  site: Site;
  credentials: Credentials;
  sessionCookie: Cookie;
  rates: Rates;
  mcp: McpServices;
  /** The OpenAPI document, as JSON. */
  apiDocument(): string;
}
