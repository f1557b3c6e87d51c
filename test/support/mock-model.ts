import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { type Answer, FORMATS, type Format, type Seen } from './model-formats.ts';

type Provider = 'anthropic' | 'openai' | 'compatible';

interface MockReply {
  text?: string;
  /** `args` given as a string are sent as they are, so they can be malformed. */
  calls?: { name: string; args?: object | string; id?: string }[];
  usage?: Answer['usage'];
  /** Ends the reply as if it had reached the output limit. */
  cutOff?: boolean;
  /** Refuses the request. */
  error?: { status: number; message: string; code?: string; headers?: Record<string, string> };
  /** Withholds the stream's ending: goes silent, cuts the connection, or closes it cleanly. */
  fault?: 'stall' | 'drop' | 'end-early';
}

interface MockRequest extends Seen {
  path: string;
  headers: Record<string, string | string[] | undefined>;
  /** The body, byte for byte. */
  raw: string;
  body: Record<string, unknown>;
}

type Responder = (request: MockRequest) => string | MockReply | Promise<string | MockReply>;
type Scripted = string | MockReply | Responder;

export interface MockModel {
  url: string;
  requests: MockRequest[];
  /** Queues one reply for each coming request. */
  script(...replies: Scripted[]): void;
  /** Answers whenever the queue is empty. Without this, such a request gets a 400. */
  otherwise(responder: Responder): void;
  /** The variables that point Reins at this server. */
  env(provider?: Provider): Record<string, string>;
  close(): Promise<void>;
}

export const MOCK_MODEL_KEY = 'sk-mock-0123456789abcdef';
const KEY_VARIABLE = { anthropic: 'ANTHROPIC_API_KEY', openai: 'OPENAI_API_KEY', compatible: 'REINS_MODEL_KEY' };

/** A scripted model on loopback. It speaks Anthropic's Messages, OpenAI's Responses and Chat Completions. */
export async function startMockModel({ record = true } = {}): Promise<MockModel> {
  const requests: MockRequest[] = [];
  const queue: Scripted[] = [];
  let otherwise: Responder = () => ({ error: { status: 400, message: 'The script has no reply left.' } });
  let served = 0;

  const server = createServer(async (incoming, response) => {
    const path = incoming.url ?? '';
    const format = FORMATS[path];
    if (!format) return refuse(response, { status: 404, message: `Nothing is served at ${path}.` });
    try {
      const raw = await text(incoming);
      const body = JSON.parse(raw);
      const request = { path, headers: incoming.headers, raw, body, ...format.read(body) };
      if (record) requests.push(request);
      const next = queue.shift() ?? otherwise;
      const reply = typeof next === 'function' ? await next(request) : next;
      answer(response, format, typeof reply === 'string' ? { text: reply } : reply, ++served);
    } catch (error) {
      refuse(response, { status: 400, message: String(error) });
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;

  return {
    url,
    requests,
    script: (...replies) => void queue.push(...replies),
    otherwise(responder) {
      otherwise = responder;
    },
    env: (provider = 'anthropic') => ({
      REINS_MODEL: `${provider}:mock`,
      REINS_MODEL_URL: url,
      [KEY_VARIABLE[provider]]: MOCK_MODEL_KEY,
    }),
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

function refuse(response: ServerResponse, { status, message, code, headers }: NonNullable<MockReply['error']>): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify({ type: 'error', error: { type: 'api_error', message, code } }));
}

function answer(response: ServerResponse, format: Format, reply: MockReply, serial: number): void {
  if (reply.error) {
    refuse(response, reply.error);
    return;
  }
  const { body, ending } = format.write({
    words: reply.text?.match(/\s*\S+\s*/g) ?? [],
    calls: (reply.calls ?? []).map(({ name, args = {}, id }, index) => ({
      id: id ?? `call_${serial}_${index}`,
      name,
      args: typeof args === 'string' ? args : JSON.stringify(args),
    })),
    usage: reply.usage ?? { input: 100, output: 10 },
    cutOff: reply.cutOff ?? false,
  });
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  if (!reply.fault) response.end(body + ending);
  else if (reply.fault === 'end-early') response.end(body);
  else response.write(body, () => reply.fault === 'drop' && response.destroy());
}
