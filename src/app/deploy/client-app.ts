import { ReinsError } from '../../core/errors.ts';
import type { Component } from '../../salesforce/metadata/package.ts';
import { retrieve } from '../../salesforce/metadata/retrieve.ts';
import { elements, metadataXml, parseXml } from '../../salesforce/metadata/xml.ts';
import type { OAuthApp } from '../../salesforce/oauth.ts';
import type { OrgUser } from '../../salesforce/org.ts';
import type { Reins } from '../reins.ts';
import { saveApp } from '../sign-in/oauth-app.ts';
import { type Deployer, deployAs } from './deploy-as.ts';

const NAME = 'Reins';
const GLOBAL_SETTINGS = 'ExtlClntAppGlobalOauthSettings';

interface GlobalSettings {
  component: Component;
  callbacks: string[];
  consumerKey: string | undefined;
}

/** The External Client App. It relies on PKCE and rotating refresh tokens, so that no secret has to be copied out. */
export function clientApp(contactEmail: string, callbacks: string[]): Component[] {
  const component = (type: string, path: string, content: object): Component => ({
    type,
    name: NAME,
    path,
    xml: metadataXml(type, content),
  });
  return [
    component('ExternalClientApplication', `externalClientApps/${NAME}.eca`, {
      contactEmail,
      description: 'Lets people sign in to Reins, which then acts as them.',
      distributionState: 'Local',
      isProtected: false,
      label: NAME,
    }),
    component('ExtlClntAppOauthSettings', `extlClntAppOauthSettings/${NAME}.ecaOauth`, {
      commaSeparatedOauthScopes: 'Api, RefreshToken',
      externalClientApplication: NAME,
      label: `${NAME} OAuth settings`,
    }),
    component(GLOBAL_SETTINGS, `extlClntAppGlobalOauthSets/${NAME}.ecaGlblOauth`, {
      callbackUrl: callbacks.join('\n'),
      externalClientApplication: NAME,
      isConsumerSecretOptional: true,
      isIntrospectAllTokens: false,
      isPkceRequired: true,
      isRefreshTokenRotationEnabled: true,
      isSecretRequiredForRefreshToken: false,
      label: `${NAME} global OAuth settings`,
      shouldRotateConsumerKey: false,
      shouldRotateConsumerSecret: false,
    }),
  ];
}

/** Creates the app, and has this home sign in through it. An app that exists only gains the callbacks that it lacks. */
export async function createClientApp(
  reins: Pick<Reins, 'store' | 'secrets' | 'signIns'>,
  admin: OrgUser,
  callbacks: string[],
): Promise<OAuthApp> {
  const deployer = await deployAs(reins, admin.id);
  const existing = await readGlobalSettings(deployer);
  if (!existing) await deployer.deploy(clientApp(admin.email, callbacks));
  else await addCallbacks(deployer, existing, callbacks);

  const clientId = (existing ?? (await readGlobalSettings(deployer)))?.consumerKey;
  if (!clientId) {
    throw new ReinsError(
      'salesforce',
      'no_consumer_key',
      `The app ${NAME} is in the org, but Salesforce did not give its consumer key.`,
      'Copy the key from Setup, External Client App Manager, and run "reins login --client-id KEY".',
    );
  }
  const before = await reins.signIns.app();
  const clientSecret = before?.clientId === clientId ? before.clientSecret : undefined;
  const app = { loginUrl: admin.org.url, clientId, clientSecret };
  await saveApp(reins, app, admin.id);
  return app;
}

async function readGlobalSettings({ connection }: Deployer): Promise<GlobalSettings | undefined> {
  const [component] = await retrieve(connection, GLOBAL_SETTINGS, [NAME]);
  if (!component) return undefined;
  const settings = parseXml<Record<string, Record<string, string | undefined>>>(component.xml)[GLOBAL_SETTINGS];
  return { component, callbacks: settings?.callbackUrl?.match(/\S+/g) ?? [], consumerKey: settings?.consumerKey };
}

async function addCallbacks(
  { deploy }: Deployer,
  { component, callbacks }: GlobalSettings,
  wanted: string[],
): Promise<void> {
  if (wanted.every((url) => callbacks.includes(url))) return;
  const element = elements({ callbackUrl: [...new Set([...callbacks, ...wanted])].join('\n') }).trim();
  const xml = component.xml
    .replace(/<callbackUrl>[\s\S]*<\/callbackUrl>/, () => element)
    // An org may be set to reveal the secret here, and what is deployed is also audited.
    .replace(/\s*<consumerSecret>[\s\S]*<\/consumerSecret>/, '');
  await deploy([{ ...component, xml }]);
}
