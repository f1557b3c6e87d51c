import type { ModelResolver } from '../agent/model-settings.ts';
import { SECOND } from '../core/clock.ts';
import { type Problem, ReinsError, toProblem } from '../core/errors.ts';
import { loadCatalog } from '../definitions/load-catalog.ts';
import { requireDeployPermission } from '../salesforce/metadata/deploy.ts';
import { type OAuthApp, probeAuthorization, redeemCode } from '../salesforce/oauth.ts';
import { readKeys } from '../store/encryption-keys.ts';
import { savedModels, testModel } from './models.ts';
import { openReins, type Reins, type SignedIn } from './reins.ts';
import type { Env, Settings } from './settings.ts';
import { callbacksFor } from './sign-in/callbacks.ts';
import { noApp } from './sign-in/oauth-app.ts';

export interface Check {
  name: string;
  /** A `warning` leaves Reins usable, short of one feature. */
  status: 'ok' | 'warning' | 'failed';
  message: string;
  fix?: string | undefined;
}

const QUOTA_WARNING = 0.9;
const MODEL_TIMEOUT_MS = 60 * SECOND;
const WARNINGS = new Set(['no_oauth_app', 'no_model', 'deploy_not_permitted', 'quota_low']);

/** One request tries several settings. Its error says which of them is wrong. */
const SETTING_BY_CODE = new Map([
  ['API_DISABLED_FOR_ORG', 'API access'],
  ['API_CURRENTLY_DISABLED', 'API access'],
  ['REQUEST_LIMIT_EXCEEDED', 'API quota'],
  ['invalid_client_id', 'client id'],
  ['invalid_client', 'client secret'],
  ['invalid_scope', 'scope'],
  ['redirect_uri_mismatch', 'callback'],
  ['model_key_refused', 'model key'],
]);

/** Tries each part of the set-up as Reins would use it. It changes nothing in the org. */
export async function diagnose(settings: Settings, env: Env): Promise<Check[]> {
  let reins: Reins;
  try {
    reins = await openReins(settings);
  } catch (error) {
    return [failure('database', toProblem(error))];
  }
  try {
    const groups = await Promise.all([
      check('database', () => checkDatabase(reins, settings)),
      check('encryption key', () => checkKey(reins, settings)),
      checkOrg(reins),
      check('External Client App', () => checkApp(reins, env)),
      checkModels(reins, savedModels(reins, env)),
    ]);
    return groups.flat();
  } finally {
    await reins.close();
  }
}

async function check(name: string, attempt: () => Promise<string>): Promise<Check> {
  try {
    return { name, status: 'ok', message: await attempt() };
  } catch (error) {
    return failure(name, toProblem(error));
  }
}

function failure(name: string, { code, message, next }: Problem): Check {
  return {
    name: SETTING_BY_CODE.get(code) ?? name,
    status: WARNINGS.has(code) ? 'warning' : 'failed',
    message,
    fix: next,
  };
}

async function checkDatabase({ store }: Reins, { home }: Settings): Promise<string> {
  await store.commit((tx) => tx.audit({ type: 'doctor.ran', payload: {} }));
  return `It opens and takes a write. The home is ${home}`;
}

async function checkKey({ secrets }: Reins, settings: Settings): Promise<string> {
  const [key] = readKeys(settings);
  const names = await secrets.names();
  for (const name of names) await secrets.get(name);
  return key
    ? `The key is ${key.id}. Stored secrets: ${names.length}, and all open.`
    : 'One is made when first needed.';
}

async function checkOrg(reins: Reins): Promise<Check[]> {
  let signedIn: SignedIn;
  try {
    signedIn = await reins.signIn();
  } catch (error) {
    return [failure('sign-in', toProblem(error))];
  }
  const { user, org } = signedIn;
  const message = `${user.username} can use the API of ${user.org.name} (${user.org.environment}).`;
  const checks: Check[] = [
    { name: 'sign-in', status: 'ok', message },
    await check('API quota', () => checkQuota(reins, user.id)),
  ];
  if (!user.admin) return checks;
  return [...checks, await check('deploys', () => requireDeployPermission(org).then(() => 'This admin may deploy.'))];
}

async function checkQuota({ signIns }: Reins, userId: string): Promise<string> {
  const usage = (await signIns.connection(userId)).apiUsage();
  if (!usage) return 'The org answers, and does not say how much of its allowance is used.';
  const message = `The org has used ${usage.used} of its ${usage.limit} API requests for 24 hours.`;
  if (usage.used < usage.limit * QUOTA_WARNING) return message;
  const next = 'All its integrations share them. See which uses most under Setup, Company Information and API Usage.';
  throw new ReinsError('salesforce', 'quota_low', message, next);
}

async function checkApp({ signIns }: Reins, env: Env): Promise<string> {
  const app = (await signIns.app()) ?? noApp();
  const callbacks = callbacksFor(env);
  for (const callback of callbacks) await checkCallback(app, callback);
  // No code is this one, and Salesforce judges the client before the code.
  await redeemCode(app, 'none', callbacks[0] ?? '', 'none').catch(unless('invalid_grant'));
  return `${new URL(app.loginUrl).host} accepts its client id, scopes and callbacks.`;
}

async function checkCallback(app: OAuthApp, callback: string): Promise<void> {
  const mismatch = await probeAuthorization(app, callback).catch(unless('redirect_uri_mismatch'));
  if (!mismatch) return;
  throw new ReinsError(
    'salesforce',
    mismatch.code,
    `The External Client App does not allow the callback ${callback}`,
    'Add it under the app\'s OAuth settings, or run "reins login --create-app". If the address is wrong, correct REINS_PUBLIC_URL.',
  );
}

/** For a `catch`: gives the problem with this code, and throws any other. */
function unless(code: string): (error: unknown) => Problem {
  return (error) => {
    if (error instanceof ReinsError && error.problem.code === code) return error.problem;
    throw error;
  };
}

/** Asks the default model, and each that an agent names, for one word. */
async function checkModels({ store }: Reins, models: ModelResolver): Promise<Check[]> {
  const agents = [...(await loadCatalog(store)).agents.values()];
  const named = new Set(agents.length > 0 ? agents.map(({ model }) => model) : [undefined]);
  const attempt = async (model: string | undefined): Promise<string> => {
    const settings = await models(model);
    const { problem } = await testModel(settings, AbortSignal.timeout(MODEL_TIMEOUT_MS));
    if (problem) throw ReinsError.from(problem);
    return `${settings.provider}:${settings.name} answers.`;
  };
  return Promise.all([...named].map((model) => check('model', () => attempt(model))));
}
