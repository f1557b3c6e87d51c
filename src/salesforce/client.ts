import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../core/clock.ts';
import { type Problem, toProblem } from '../core/errors.ts';
import type { Json } from '../core/json.ts';
import { observed } from '../core/telemetry.ts';
import { apiPath } from './api.ts';
import { exchange, type HttpReply, type HttpRequest, isLoopback, type NoReply } from './http.ts';
import type { ApiUsage } from './org.ts';
import { OrgError, type RequestObserver, type WriteReply, type WriteRequest } from './org.ts';
import { isBadToken, orgError, problemFromOrg } from './problems.ts';
import { soapRefusal } from './soap.ts';

export interface Tokens {
  current(): Promise<string>;
  /** A token to replace one that the org rejected. It is asked for at most once per attempt. */
  renew?(rejected: string): Promise<string>;
}

export interface Timing {
  /** For a read with all its retries. */
  readMs: number;
  writeMs: number;
  /** The pause before each retry of a read. */
  retryMs: number[];
}

export interface ReadRequest {
  path: string;
  headers?: Record<string, string> | undefined;
  /** Makes it a POST, for the resources that read but take a body. */
  body?: object;
}

type Outgoing = HttpRequest | ((token: string) => HttpRequest);

const DEFAULT_TIMING: Timing = { readMs: 20 * SECOND, writeMs: 120 * SECOND, retryMs: [100, 500] };
const TRANSIENT = new Set([0, 420, 429, 500, 502, 503, 504]);

/** Left to its defaults, Salesforce would reassign owners and look for duplicates among records the user cannot see. */
const WRITE_HEADERS = {
  'sforce-auto-assign': 'FALSE',
  'sforce-duplicate-rule-header': 'allowSave=false; includeRecordDetails=false; runAsCurrentUser=true',
};

/** One user's requests to one org: their token, deadlines, and the rules for trying again. */
export class OrgClient {
  readonly address: URL;
  private readonly tokens: Tokens;
  private readonly timing: Timing;
  private readonly headers: Record<string, string>;
  private limitInfo = '';

  constructor(address: URL, tokens: Tokens, timing?: Partial<Timing>) {
    this.address = address;
    this.tokens = tokens;
    this.timing = { ...DEFAULT_TIMING, ...timing };
    this.headers = { accept: 'application/json', ...(isLoopback(address) ? {} : { 'accept-encoding': 'gzip' }) };
  }

  apiUsage(): ApiUsage | undefined {
    const match = /(?:^|[\s,;])api-usage=(\d+)\/(\d+)/.exec(this.limitInfo);
    return match ? { used: Number(match[1]), limit: Number(match[2]) } : undefined;
  }

  async read<T>(request: ReadRequest, observe?: RequestObserver): Promise<T> {
    return jsonOf<T>(await this.readReply(request, observe));
  }

  /** A 2xx or 304 reply. Anything else is thrown. */
  async readReply({ path, headers, body }: ReadRequest, observe?: RequestObserver): Promise<HttpReply> {
    const request: HttpRequest = body
      ? { method: 'POST', path, headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) }
      : { method: 'GET', path, headers: headers ?? {} };
    const deadline = performance.now() + this.timing.readMs;
    for (let attempt = 0; ; attempt++) {
      const reply = await this.authorized(request, deadline, observe);
      if ('text' in reply && (reply.status < 300 || reply.status === 304)) return reply;
      const pause = TRANSIENT.has(reply.status) ? this.timing.retryMs[attempt] : undefined;
      if (pause === undefined || performance.now() + pause >= deadline || ('timedOut' in reply && reply.timedOut)) {
        throw 'text' in reply ? orgError(reply.status, bodyOf(reply)) : this.unanswered(reply);
      }
      await sleep(pause);
    }
  }

  async send(write: WriteRequest, observe?: RequestObserver): Promise<WriteReply> {
    let reply: HttpReply | NoReply;
    try {
      reply = await this.authorized(toHttp(write), performance.now() + this.timing.writeMs, observe);
    } catch (error) {
      // Only a failure over the token is thrown, and that comes before a request or after a rejected one.
      return { outcome: 'rejected', status: 0, body: null, problem: toProblem(error) };
    }
    if (!('text' in reply)) {
      const { problem } = this.unanswered(reply);
      return reply.started ? unknown(problem) : { outcome: 'rejected', status: 0, body: null, problem };
    }
    const { status } = reply;
    const body = bodyOf(reply);
    const errorCode = soapRefusal(status, reply.text);
    if (errorCode) return { outcome: 'rejected', status, body: null, problem: problemFromOrg(400, { errorCode }) };
    if (status >= 500) return unknown(problemFromOrg(status, body));
    if (status >= 300) {
      return {
        outcome: 'rejected',
        status,
        body: typeof body === 'string' ? null : body,
        problem: problemFromOrg(status, body),
      };
    }
    const readable = typeof body !== 'string' || isXml(reply);
    return readable ? { outcome: 'answered', status, body } : unknown(unreadable(status).problem);
  }

  /** A SOAP call that only reads. SOAP carries the token in its body, and answers a refusal with status 500. */
  async soap(path: string, envelope: (token: string) => string): Promise<HttpReply> {
    const headers = { 'content-type': 'text/xml; charset=UTF-8', accept: 'text/xml', soapaction: '""' };
    const request = (token: string): HttpRequest => ({ method: 'POST', path, headers, body: envelope(token) });
    const reply = await this.authorized(request, performance.now() + this.timing.writeMs);
    if ('text' in reply) return reply;
    throw this.unanswered(reply);
  }

  /** A rejected token proves that nothing was applied, so even a write may go once more with a new one. */
  private async authorized(
    request: Outgoing,
    deadline: number,
    observe?: RequestObserver,
  ): Promise<HttpReply | NoReply> {
    const token = await this.tokens.current();
    const reply = await this.attempt(request, token, deadline, observe);
    if (!rejectsToken(reply) || !this.tokens.renew) return reply;
    const second = await this.attempt(request, await this.tokens.renew(token), deadline, observe);
    if (!rejectsToken(second)) return second;
    throw new OrgError(
      401,
      'INVALID_SESSION_ID',
      'Salesforce refused a token that it had only just issued.',
      'A Salesforce admin should check that the External Client App is not blocked and has the api scope, and that sessions are not locked to an IP address. Then sign in again.',
    );
  }

  private async attempt(
    request: Outgoing,
    token: string,
    deadline: number,
    observe?: RequestObserver,
  ): Promise<HttpReply | NoReply> {
    const { method, path: relative, headers: own, body } = typeof request === 'function' ? request(token) : request;
    const path = apiPath(relative);
    const headers = { ...this.headers, ...own, authorization: `Bearer ${token}` };
    const started = performance.now();
    if (started >= deadline) return { status: 0, started: false, timedOut: true, cause: 'timeout' };
    const reply = await observed(
      { name: 'reins.org.request', labels: { method }, outcome: ({ status }) => ({ status }) },
      () => exchange(this.address.origin, { method, path, headers, body }, Math.ceil(deadline - started)),
    );
    if ('text' in reply) this.limitInfo = String(reply.headers['sforce-limit-info'] ?? this.limitInfo);
    observe?.({ method, path, status: reply.status, ms: Math.round(performance.now() - started) });
    return reply;
  }

  private unanswered({ timedOut, cause }: NoReply): OrgError {
    return timedOut
      ? new OrgError(0, 'org_timeout', 'Salesforce did not answer in time.', 'Ask for less, or try again later.')
      : new OrgError(
          0,
          'org_unreachable',
          `The connection to ${this.address.host} failed (${cause}).`,
          "Check the org's address and the network, then try again.",
        );
  }
}

function rejectsToken(reply: HttpReply | NoReply): boolean {
  if (!('text' in reply)) return false;
  const { status, text } = reply;
  return status === 401 || isBadToken(status, text) || soapRefusal(status, text) === 'INVALID_SESSION_ID';
}

function toHttp({ method, path, headers: own = {}, body }: WriteRequest): Outgoing {
  const headers: Record<string, string> = { ...WRITE_HEADERS };
  if (body !== undefined) headers['content-type'] = 'application/json';
  for (const [name, value] of Object.entries(own)) headers[name.toLowerCase()] = value;
  if (typeof body === 'function') return (token) => ({ method, path, headers, body: body(token) });
  const raw = body === undefined || typeof body === 'string' || body instanceof Uint8Array;
  return { method, path, headers, body: raw ? body : JSON.stringify(body) };
}

function unknown({ code, layer, message }: Problem): WriteReply {
  const next = 'Do not send it again: it may have been applied. A person must check in Salesforce.';
  return { outcome: 'unknown', problem: { code, layer, message, next } };
}

function unreadable(status: number): OrgError {
  const next = "Check that the address is the org's own, and that nothing in between answers for it.";
  return new OrgError(status, 'unreadable_reply', 'The reply was not the JSON that Salesforce sends.', next);
}

/** The SOAP resources answer in XML. */
function isXml({ headers }: HttpReply): boolean {
  return String(headers['content-type']).startsWith('text/xml');
}

/** JSON where it is JSON, and otherwise the text. */
function bodyOf({ text }: HttpReply): Json {
  try {
    return text === '' ? null : JSON.parse(text);
  } catch {
    return text;
  }
}

/** The body of a successful read. Bulk results are CSV, and come as text. */
export function jsonOf<T>(reply: HttpReply): T {
  if (String(reply.headers['content-type']).startsWith('text/csv')) return reply.text as T;
  const body = bodyOf(reply);
  if (typeof body !== 'object' || body === null) throw unreadable(reply.status);
  return body as T;
}
