import type { LookupFunction } from 'node:net';
import { SECOND } from '../core/clock.ts';
import { ReinsError } from '../core/errors.ts';
import { listPrice, type Price } from './prices.ts';

const PROVIDERS = {
  anthropic: { url: 'https://api.anthropic.com/v1', keyVariable: 'ANTHROPIC_API_KEY', contextTokens: 200_000 },
  openai: { url: 'https://api.openai.com/v1', keyVariable: 'OPENAI_API_KEY', contextTokens: 128_000 },
  // Has a variable of its own, so that a key meant for OpenAI never goes to another server.
  compatible: { url: undefined, keyVariable: 'REINS_MODEL_KEY', contextTokens: 32_000 },
};
const SILENCE_SECONDS = 120;

export type Provider = keyof typeof PROVIDERS;

export interface ModelName {
  provider: Provider;
  name: string;
}

export interface ModelSettings extends ModelName {
  url: string;
  key?: string | undefined;
  /** Finds the addresses of `url`, where not every one may be reached. */
  lookup?: LookupFunction | undefined;
  contextTokens: number;
  /** How long the model may send nothing. */
  silenceMs: number;
  price?: Price | undefined;
}

/** Finds the settings for an agent's `model`, or for the default one. Throws a `ReinsError` that says what is missing. */
export type ModelResolver = (agentModel?: string) => ModelSettings | Promise<ModelSettings>;

type Environment = Record<string, string | undefined>;

export function parseModelName(model: string): ModelName {
  const [, provider = '', name = ''] = /^([a-z]+):(\S+)$/.exec(model.trim()) ?? [];
  if (Object.hasOwn(PROVIDERS, provider)) return { provider: provider as Provider, name };
  throw misconfigured(`"${model}" does not name a model.`, 'Write anthropic:NAME, openai:NAME or compatible:NAME.');
}

export function defaultsOf(provider: Provider): { url: string | undefined; keyVariable: string } {
  return PROVIDERS[provider];
}

export function modelsFromEnvironment(env: Environment): (agentModel?: string) => ModelSettings {
  return (agentModel) => {
    const model = parseModelName(agentModel ?? (env.REINS_MODEL || noModel()));
    const usual = env.REINS_MODEL ? parseModelName(env.REINS_MODEL) : model;
    // What was set for one provider or model says nothing about another that an agent names.
    const ofProvider = usual.provider === model.provider ? env : {};
    const ofModel = usual.name === model.name ? ofProvider : {};
    const defaults = PROVIDERS[model.provider];
    const key = env[defaults.keyVariable]?.trim() || undefined;
    const url = baseUrl(ofProvider.REINS_MODEL_URL || defaults.url, model.provider);
    if (!key && url === defaults.url) {
      throw misconfigured(`There is no key for ${model.provider}.`, `Set ${defaults.keyVariable}.`);
    }
    return {
      ...model,
      url,
      key,
      contextTokens: positive(ofModel, 'REINS_MODEL_CONTEXT') ?? defaults.contextTokens,
      silenceMs: (positive(env, 'REINS_MODEL_TIMEOUT') ?? SILENCE_SECONDS) * SECOND,
      price: ofModel.REINS_MODEL_PRICE ? parsePrice(ofModel.REINS_MODEL_PRICE) : listPrice(model.provider, model.name),
    };
  };
}

function noModel(): never {
  throw new ReinsError(
    'model',
    'no_model',
    'No model is configured.',
    "Set REINS_MODEL to anthropic:NAME or openai:NAME with its API key, or to compatible:NAME with REINS_MODEL_URL. Or save one in the console's settings.",
  );
}

function baseUrl(text: string | undefined, provider: Provider): string {
  const url = URL.canParse(text ?? '') ? new URL(text ?? '') : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw misconfigured(
      `The ${provider} model has no usable address.`,
      'Set REINS_MODEL_URL to a base URL with no password or query, such as http://127.0.0.1:11434/v1.',
    );
  }
  const path = url.pathname.replace(/\/+$/, '');
  return url.origin + (path || (provider === 'compatible' ? '' : '/v1'));
}

function positive(env: Environment, variable: string): number | undefined {
  if (!env[variable]) return undefined;
  const value = Number(env[variable]);
  if (value > 0 && Number.isFinite(value)) return value;
  throw misconfigured(`${variable} is "${env[variable]}".`, 'Set it to a number above 0, or unset it.');
}

function parsePrice(text: string): Price {
  if (!/^\d*\.?\d+(, ?\d*\.?\d+){1,3}$/.test(text.trim())) {
    throw misconfigured(
      `REINS_MODEL_PRICE is "${text}".`,
      'Give dollars per million tokens as INPUT,OUTPUT[,CACHE_READ[,CACHE_WRITE]], such as 3,15,0.3.',
    );
  }
  const [input = 0, output = 0, cacheRead = input, cacheWrite = input] = text.split(',').map(Number);
  return { input, output, cacheRead, cacheWrite };
}

function misconfigured(message: string, next: string): ReinsError {
  return new ReinsError('model', 'model_misconfigured', message, next);
}
