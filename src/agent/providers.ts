import type { LanguageModelV3, LanguageModelV3StreamPart } from '@ai-sdk/provider';
import { LRUCache } from 'lru-cache';
import type { ModelRequest } from './model-request.ts';
import type { ModelName, ModelSettings } from './model-settings.ts';

type Endpoint = Pick<ModelSettings, 'provider' | 'name' | 'url' | 'key' | 'lookup'>;
type Send = (
  url: string,
  post: { headers: Record<string, string>; body: string; signal: AbortSignal },
) => Promise<Response>;

/** A client builds its schemas when it is made, which costs more than a request does. */
const clients = new LRUCache<string, Promise<LanguageModelV3>>({ max: 100 });
/** Requests share a client, and its `fetch` can tell them apart only by their signals. */
const bodyListeners = new WeakMap<AbortSignal, (body: string) => void>();

/** Sends a request. `signal` must be this request's alone; `onBody` gets the bytes that leave. */
export async function openStream(
  endpoint: Endpoint,
  request: ModelRequest,
  signal: AbortSignal,
  onBody: (body: string) => void,
): Promise<ReadableStream<LanguageModelV3StreamPart>> {
  const id = JSON.stringify([endpoint.provider, endpoint.name, endpoint.url, endpoint.key, Boolean(endpoint.lookup)]);
  const client = clients.get(id) ?? loadSend(endpoint).then((send) => makeClient(endpoint, send));
  clients.set(id, client);
  bodyListeners.set(signal, onBody);
  return (await (await client).doStream({ ...request, abortSignal: signal })).stream;
}

/** The body that `request` has on the wire. Nothing is sent. */
export async function wireBody(model: ModelName, request: ModelRequest): Promise<string> {
  let captured: string | undefined;
  const offline = await makeClient({ ...model, url: 'http://unused.invalid' }, (_url, { body }) => {
    captured = body;
    return Promise.reject(new Error('Not sent.'));
  });
  try {
    await offline.doStream(request);
  } catch (error) {
    if (captured === undefined) throw error;
  }
  return captured ?? '';
}

/** The address and key are always given, so that a provider's package never looks in the environment for its own. */
async function makeClient({ provider, name, url, key = '' }: Endpoint, send: Send): Promise<LanguageModelV3> {
  const options = { baseURL: url, apiKey: key, fetch: send as typeof fetch };
  switch (provider) {
    case 'anthropic':
      return (await import('@ai-sdk/anthropic')).createAnthropic(options).messages(name);
    case 'openai':
      return (await import('@ai-sdk/openai')).createOpenAI(options).responses(name);
    default:
      return (await import('@ai-sdk/openai-compatible'))
        .createOpenAICompatible({ ...options, name: 'compatible', includeUsage: true })
        .chatModel(name);
  }
}

/** As much of `fetch` as the providers use. It follows no redirect, so a key goes only where it was meant to. */
async function loadSend({ lookup }: Endpoint): Promise<Send> {
  const { Agent, request } = await import('undici');
  const options = {
    headersTimeout: 0,
    bodyTimeout: 0,
    ...(lookup && { dispatcher: new Agent({ connect: { lookup } }) }),
  };
  return async (url, { headers, body, signal }) => {
    bodyListeners.get(signal)?.(body);
    const reply = await request(url, { method: 'POST', headers, body, signal, ...options });
    const stream = new ReadableStream<Uint8Array>({
      start(controller) {
        reply.body.on('data', (chunk) => reply.body.destroyed || controller.enqueue(chunk));
        reply.body.on('end', () => controller.close()).on('error', (error) => controller.error(error));
      },
      cancel: () => void reply.body.destroy(),
    });
    const retryAfter = String(reply.headers['retry-after'] ?? '');
    return new Response(stream, { status: reply.statusCode, headers: { 'retry-after': retryAfter } });
  };
}
