import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { clientApp, createClientApp } from '../../app/deploy/client-app.ts';
import { type Reins, withReins } from '../../app/reins.ts';
import { commandLine } from '../../app/settings.ts';
import { callbacksFor, LOGIN_PORT } from '../../app/sign-in/callbacks.ts';
import { noApp, saveApp } from '../../app/sign-in/oauth-app.ts';
import { operatorOf, setOperator } from '../../app/sign-in/operator.ts';
import { repin } from '../../app/sign-in/repin.ts';
import { ReinsError } from '../../core/errors.ts';
import { packageFiles } from '../../salesforce/metadata/package.ts';
import type { OAuthApp } from '../../salesforce/oauth.ts';
import type { OrgUser } from '../../salesforce/org.ts';
import { cliLogin } from '../../salesforce/sf-cli.ts';
import { confirm } from '../approval.ts';
import { loginInBrowser } from '../browser-login.ts';
import type { Invocation } from '../command.ts';
import { invalidUsage, wholeNumber } from '../options.ts';
import { lines, styled } from '../text.ts';

interface Options {
  org?: string;
  url?: string;
  clientId?: string;
  port?: string;
  createApp?: boolean;
  appMetadata?: string;
  repin?: boolean;
}

type Login = Invocation<[], Options> & { port: number };

export function run(invocation: Invocation<[], Options>): Promise<number> {
  const { options, env, out } = invocation;
  if (options.org && (options.url || options.clientId)) {
    throw invalidUsage('--org reuses a Salesforce CLI login, while --url and --client-id are for the browser.');
  }
  const { loginUrl, clientId } = invocation.settings;
  const settings = {
    ...invocation.settings,
    loginUrl: options.url ?? loginUrl,
    clientId: options.clientId ?? clientId,
  };
  const login = { ...invocation, settings, port: wholeNumber('--port', options.port, 0, 65535) ?? LOGIN_PORT };
  return withReins(settings, async (reins) => {
    const user = await signIn(reins, login);
    const { username, org } = user;
    out.print([styled('green', 'Signed in'), ` to ${org.name} (${org.environment}) as ${username}.`]);
    const callbacks = callbacksFor(env, login.port || LOGIN_PORT);
    if (options.appMetadata) await writeApp(options.appMetadata, user, callbacks, login);
    const app = (await wantsApp(reins, user, login)) ? await createClientApp(reins, user, callbacks) : undefined;
    out.result({ user, clientId: app?.clientId }, lines(await nextSteps(reins, app, login)));
    return 0;
  });
}

async function signIn(reins: Reins, { options, settings, env, port, out }: Login): Promise<OrgUser> {
  const { store, signIns } = reins;
  const admit = options.repin ? repin(reins) : undefined;
  const namesApp = Boolean(options.url || options.clientId);
  // Setting up the app needs a user, and whoever is signed in already will do.
  if (!options.org && !namesApp && (options.createApp || options.appMetadata || options.repin)) {
    if (settings.orgUrl && settings.orgToken) return signIns.withToken(settings.orgUrl, settings.orgToken, admit);
    if (!options.repin && (await operatorOf(store))) return (await reins.signIn()).user;
  }
  const app = options.org ? undefined : await signIns.app();
  if (namesApp && !app) noApp();
  const user = app
    ? await loginInBrowser(signIns, port, out, admit)
    : await signIns.reuseCli(cliLogin(env, options.org), admit);
  if (app) await saveApp(reins, app, user.id);
  await setOperator(store, user.id);
  if (settings.orgToken) out.note('REINS_ORG_TOKEN is set. Commands use it, and not this login, until you unset it.');
  return user;
}

async function wantsApp({ signIns }: Reins, { admin, org }: OrgUser, login: Login): Promise<boolean> {
  const { options, stdin, out } = login;
  if (options.createApp) return true;
  if (!admin || options.appMetadata || !stdin.isTTY || !out.onScreen || out.json || (await signIns.app())) return false;
  return confirm(login, `Others sign in through an External Client App. Deploy one to ${org.name} now?`);
}

async function writeApp(folder: string, { email }: OrgUser, callbacks: string[], { out }: Login): Promise<void> {
  for (const [path, text] of Object.entries(packageFiles(clientApp(email, callbacks)))) {
    const file = join(folder, path);
    try {
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, text, { flag: 'wx' });
    } catch (error) {
      const message = `${file} cannot be written (${(error as NodeJS.ErrnoException).code}).`;
      throw new ReinsError('input', 'folder_unusable', message, 'Name a new folder. No file is ever replaced.');
    }
  }
  out.print(`The app's metadata is in ${folder}. "sf project deploy start --metadata-dir ${folder}" deploys it.`);
}

async function nextSteps({ signIns }: Reins, created: OAuthApp | undefined, { settings }: Login): Promise<string[]> {
  const doctor = `"${commandLine(settings, 'doctor')}" checks the whole set-up.`;
  if (created) {
    const wait = 'Salesforce can take up to half an hour to accept sign-ins through a new app.';
    return [`The External Client App is in the org, with the consumer key ${created.clientId}`, wait, doctor];
  }
  if (await signIns.app()) return [doctor];
  return [
    `For others to sign in, "${commandLine(settings, 'login --create-app')}" deploys an External Client App.`,
    doctor,
  ];
}
