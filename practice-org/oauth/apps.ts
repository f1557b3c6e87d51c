import { componentsOf, xmlOfType } from '../deploy/components.ts';
import type { Org } from '../org.ts';

/** An External Client App, as far as signing in depends on it. */
export interface App {
  clientId: string;
  label: string;
  allowsCallback(url: string): boolean;
  scopes: string[];
  /** Undefined when the app needs none. A deployed app's is its consumer key, followed by `-secret`. */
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

export function findApp(org: Org, clientId: string | null): App | undefined {
  return BUILT_IN.find((app) => app.clientId === clientId) ?? deployedApp(org, clientId ?? '');
}

function deployedApp(org: Org, clientId: string): App | undefined {
  const components = componentsOf(org);
  const global = xmlOfType(components, 'ExtlClntAppGlobalOauthSettings').find(
    (xml) => xml.text('consumerKey') === clientId,
  );
  if (!global) return undefined;
  const name = global.need('externalClientApplication');
  const settings = xmlOfType(components, 'ExtlClntAppOauthSettings').find(
    (xml) => xml.text('externalClientApplication') === name,
  );
  const scopes = settings?.text('commaSeparatedOauthScopes')?.match(/\w+/g) ?? [];
  return {
    clientId,
    label: name,
    allowsCallback: (url) => global.need('callbackUrl').split(/\s+/).includes(url),
    scopes: scopes.map((scope) => scope.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase()),
    secret: global.flag('isConsumerSecretOptional') ? undefined : `${clientId}-secret`,
    needsPkce: global.flag('isPkceRequired'),
    rotatesRefreshTokens: global.flag('isRefreshTokenRotationEnabled'),
  };
}
