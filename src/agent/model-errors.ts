import { SECOND } from '../core/clock.ts';
import { ReinsError } from '../core/errors.ts';
import type { ModelSettings } from './model-settings.ts';

/** The fields that the providers' errors have, whether thrown or sent inside a stream. */
interface ProviderError {
  message?: string;
  code?: string;
  statusCode?: number;
  responseHeaders?: Record<string, string>;
  responseBody?: string;
  data?: { error?: { code?: string } };
  error?: ProviderError;
  cause?: ProviderError;
}

/** Only OpenAI has a code for this. The other servers say it in words. */
const TOO_LONG = /prompt is too long|context[ _](length|window|size|limit)/i;
const MAX_DETAIL = 300;

export class ModelError extends ReinsError {
  /** Set when the same request may well succeed: how long the server asked us to wait, or 0. */
  retryAfterMs: number | undefined;

  constructor(code: string, message: string, next: string, retryAfterMs?: number) {
    super('model', code, message, next);
    this.retryAfterMs = retryAfterMs;
  }
}

/** Says what went wrong in words that are safe to show: servers quote keys back, so the key is taken out. */
export function explain(thrown: unknown, { provider, name, key }: ModelSettings): ModelError {
  const error: ProviderError = typeof thrown === 'object' && thrown ? thrown : { message: String(thrown) };
  const model = `${provider}:${name}`;
  const status = error.statusCode ?? 0;
  const said = String(error.error?.message || error.message || error.responseBody || '');
  const detail = (key ? said.replaceAll(key, '[key]') : said).slice(0, MAX_DETAIL);
  const wait = (Number(error.responseHeaders?.['retry-after']) || 0) * SECOND;
  const code = error.data?.error?.code ?? error.error?.code ?? error.code;

  if (status === 401) {
    return new ModelError('model_key_refused', `The key for ${model} was refused (401).`, 'Check the API key.');
  }
  if (status === 404 || (status >= 300 && status < 400)) {
    const next = 'Check the name and REINS_MODEL_URL. A server with only /chat/completions needs compatible:NAME.';
    return new ModelError('model_not_found', `${model} was not found (${status}): ${detail}`, next);
  }
  if (status === 429 && code !== 'insufficient_quota') {
    return new ModelError('model_rate_limited', `${model} is rate limited: ${detail}`, 'Try again shortly.', wait);
  }
  if (status === 413 || TOO_LONG.test(`${code} ${said}`)) {
    const next = "Set REINS_MODEL_CONTEXT to the model's context size, in tokens.";
    return new ModelError('context_exceeded', `The request is too long for ${model}: ${detail}`, next);
  }
  if (status >= 500 || status === 408) {
    return new ModelError('model_unavailable', `${model} failed (${status}): ${detail}`, 'Try again shortly.', wait);
  }
  if (status >= 400) {
    return new ModelError('model_refused', `${model} refused the request (${status}): ${detail}`, 'Tell an admin.');
  }
  const network = error.cause?.code ?? error.code;
  if (/^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E\w+UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT/.test(network ?? '')) {
    const next = 'Check REINS_MODEL_URL, and that the server is running.';
    return new ModelError('model_unreachable', `${model} cannot be reached (${network}).`, next);
  }
  const reason = status === 200 ? 'the connection was lost' : detail;
  return new ModelError('model_interrupted', `The reply of ${model} broke off: ${reason}`, 'Try again.', 0);
}
