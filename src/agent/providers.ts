import type { LanguageModelV3 } from '@ai-sdk/provider';
import type { ModelRequest } from './model-request.ts';
import type { ModelName, ModelSettings } from './model-settings.ts';

export interface Post {
  headers: Record<string, string>;
  body: string;
  signal?: AbortSignal | undefined;
}

type Send = (url: string, post: Post) => Promise<Response>;

function once<T>(load: () => Promise<T>): () => Promise<T> {
  let loaded: Promise<T> | undefined;
  return () => {
    loaded ??= load();
    return loaded;
  };
}

const anthropic = once(() => import('@ai-sdk/anthropic'));
const openai = once(() => import('@ai-sdk/openai'));
const compatible = once(() => import('@ai-sdk/openai-compatible'));
const undici = once(() => import('undici'));

/** The address and key are always given, so that a provider's package never looks in the environment for its own. */
export async function openModel(
  { provider, name, url: baseURL, key: apiKey = '' }: Pick<ModelSettings, 'provider' | 'name' | 'url' | 'key'>,
  send: Send,
): Promise<LanguageModelV3> {
  const options = { baseURL, apiKey, fetch: send as typeof fetch };
  switch (provider) {
    case 'anthropic':
      return (await anthropic()).createAnthropic(options).messages(name);
    case 'openai':
      return (await openai()).createOpenAI(options).responses(name);
    default:
      return (await compatible())
        .createOpenAICompatible({ ...options, name: 'compatible', includeUsage: true })
        .chatModel(name);
  }
}

/** As much of `fetch` as the providers use. It follows no redirect, so a key goes only where it was meant to. */
export async function post(url: string, { headers, body, signal }: Post): Promise<Response> {
  const { request } = await undici();
  const reply = await request(url, { method: 'POST', headers, body, signal, headersTimeout: 0, bodyTimeout: 0 });
  const init = { status: reply.statusCode, headers: reply.headers as Record<string, string> };
  const chunks: AsyncIterator<Uint8Array> = reply.body[Symbol.asyncIterator]();
  const stream = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void reply.body.destroy(),
  });
  return new Response(stream, init);
}

/** The body that `request` has on the wire. Nothing is sent. */
export async function wireBody(model: ModelName, request: ModelRequest): Promise<string> {
  let captured: string | undefined;
  const offline = await openModel({ ...model, url: 'http://unused.invalid' }, (_url, { body }) => {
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
