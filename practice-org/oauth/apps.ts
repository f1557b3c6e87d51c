import type { Org } from '../org.ts';

/** An External Client App, as far as signing in depends on it. */
export interface App {
  clientId: string;
  label: string;
  allowsCallback(url: string): boolean;
  scopes: string[];
  /** Undefined when the app needs none. */
  secret?: string | undefined;
  needsPkce: boolean;
  rotatesRefreshTokens: boolean;
}

const BUILT_IN: App[] = [
  {
    clientId: 'practice',
    label: 'Reins',
    allowsCallback: (url) => /^https?:\/\/(127\.0\.0\.1|localhost|\[::1\])(:\d+)?\/[^#]*$/.test(url),
    scopes: ['api', 'refresh_token'],
    needsPkce: true,
    rotatesRefreshTokens: true,
  },
  {
    clientId: 'PlatformCLI',
    label: 'Salesforce CLI',
    allowsCallback: (url) => /^http:\/\/localhost:\d+\/OauthRedirect$/.test(url),
    scopes: ['api', 'refresh_token', 'web'],
    needsPkce: false,
    rotatesRefreshTokens: false,
  },
];

export function findApp(_org: Org, clientId: string | null): App | undefined {
  return BUILT_IN.find((app) => app.clientId === clientId);
}
