import { askModel } from '../agent/ask-model.ts';
import {
  defaultsOf,
  type ModelResolver,
  type ModelSettings,
  modelsFromEnvironment,
  parseModelName,
} from '../agent/model-settings.ts';
import { SECOND } from '../core/clock.ts';
import { type Problem, ReinsError } from '../core/errors.ts';
import { checkAddress, isOpened, publicLookup } from '../gate/servers/addresses.ts';
import type { Reins } from './reins.ts';
import type { Env } from './settings.ts';

// The default model that an admin saves in the console. REINS_MODEL, which is the operator's, takes its place when set.

const SECRET = 'model/default';
const TEST_SILENCE_MS = 30 * SECOND;

export interface SavedModel {
  /** `anthropic:NAME`, `openai:NAME` or `compatible:NAME`. */
  model: string;
  url?: string | undefined;
  /** In a change, absent keeps the saved key, and empty means none. */
  key?: string | undefined;
  contextTokens?: number | undefined;
  /** Dollars per million tokens. */
  price?: { input: number; output: number } | undefined;
}

type Home = Pick<Reins, 'store' | 'secrets' | 'servers'>;

export function savedModels(home: Home, env: Env): ModelResolver {
  const fromEnvironment = modelsFromEnvironment(env);
  if (env.REINS_MODEL) return fromEnvironment;
  return async (agentModel) => {
    const saved = await readSaved(home);
    if (!saved || (agentModel && providerOf(agentModel) !== providerOf(saved.model)))
      return fromEnvironment(agentModel);
    return resolve(home, env, saved, agentModel);
  };
}

export async function defaultModelName(home: Home, env: Env): Promise<string | undefined> {
  return env.REINS_MODEL || (await readSaved(home))?.model;
}

/** All but the key. */
export async function describeSaved(home: Home): Promise<(Omit<SavedModel, 'key'> & { hasKey: boolean }) | undefined> {
  const saved = await readSaved(home);
  if (!saved) return undefined;
  const { key, ...shown } = saved;
  return { ...shown, hasKey: Boolean(key) };
}

export async function saveModel(home: Home, adminId: string, change: SavedModel): Promise<void> {
  const saved = await withKey(home, change);
  await resolve(home, {}, saved);
  const { key, ...payload } = change;
  await home.store.commit(async (tx) => {
    await home.secrets.put(SECRET, JSON.stringify(saved), tx);
    tx.audit({ type: 'model.saved', userId: adminId, payload: { ...payload, keyChanged: key !== undefined } });
  });
}

export function removeModel({ store, secrets }: Home, adminId: string): Promise<void> {
  return store.commit(async (tx) => {
    await secrets.delete(SECRET, tx);
    tx.audit({ type: 'model.removed', userId: adminId, payload: {} });
  });
}

/** The settings that saving `change` would give. */
export async function proposedModel(home: Home, env: Env, change: SavedModel): Promise<ModelSettings> {
  return resolve(home, env, await withKey(home, change));
}

/** Sends one short request, with a tool on offer, since some models refuse those. */
export async function testModel(
  settings: ModelSettings,
  signal: AbortSignal,
): Promise<{ ms: number; problem?: Problem }> {
  const attempt = await askModel(
    { ...settings, silenceMs: Math.min(settings.silenceMs, TEST_SILENCE_MS) },
    {
      prompt: [{ role: 'user', content: [{ type: 'text', text: 'Answer with the word OK.' }] }],
      tools: [
        {
          type: 'function',
          name: 'nothing',
          description: 'Does nothing.',
          inputSchema: { type: 'object', properties: {} },
        },
      ],
      providerOptions: { openai: { store: false } },
    },
    signal,
    () => {},
  );
  return { ms: attempt.ms, ...('error' in attempt && { problem: attempt.error.problem }) };
}

async function readSaved({ secrets }: Home): Promise<SavedModel | undefined> {
  const text = await secrets.get(SECRET);
  return text === undefined ? undefined : JSON.parse(text);
}

/** A saved key goes only where it was entered for, or an admin could read it by pointing the address at themselves. */
async function withKey(home: Home, change: SavedModel): Promise<SavedModel> {
  if (change.key !== undefined) return change;
  const saved = await readSaved(home);
  if (!saved?.key) return change;
  if (providerOf(saved.model) === providerOf(change.model) && saved.url === change.url)
    return { ...change, key: saved.key };
  throw new ReinsError(
    'input',
    'model_key_needed',
    'The saved key is for another provider or address.',
    'Enter the key again.',
  );
}

/** Nothing but the time-out comes from the environment, so that the operator's keys never reach an admin's address. */
async function resolve({ servers }: Home, env: Env, saved: SavedModel, agentModel?: string): Promise<ModelSettings> {
  const { model, key, contextTokens, price } = saved;
  const usual = defaultsOf(providerOf(model));
  const url = saved.url ?? usual.url;
  if (!url || (!key && url === usual.url)) {
    const missing = url ? 'an API key' : 'an address';
    throw new ReinsError('input', 'model_misconfigured', `This provider needs ${missing}.`, 'Enter one.');
  }
  const [address, opened] = [new URL(url), await servers.registry.privateOrigins()];
  checkAddress(address, opened);
  const settings = modelsFromEnvironment({
    REINS_MODEL: model,
    REINS_MODEL_URL: url,
    REINS_MODEL_CONTEXT: contextTokens?.toString(),
    REINS_MODEL_PRICE: price && `${price.input.toFixed(6)},${price.output.toFixed(6)}`,
    REINS_MODEL_TIMEOUT: env.REINS_MODEL_TIMEOUT,
    [usual.keyVariable]: key,
  })(agentModel);
  return isOpened(address, opened) || url === usual.url ? settings : { ...settings, lookup: publicLookup };
}

function providerOf(model: string): ModelSettings['provider'] {
  return parseModelName(model).provider;
}
