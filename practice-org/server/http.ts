import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { gunzipSync } from 'node:zlib';
import { OrgError } from '../errors.ts';
import { errorReply, type Incoming, type Reply } from '../rest/route.ts';
import { parseTarget } from '../rest/router.ts';
import { control } from './control.ts';
import type { Service } from './service.ts';

/** Salesforce's limit for the URI and the headers together. */
const MAX_HEAD_BYTES = 16_384;
/** The size of the largest Bulk upload. */
const MAX_BODY_BYTES = 150 * 1024 * 1024;
/** A page on another site can reach loopback through a name of its own, which would then stand in the Host header. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

export function createOrgServer(service: Service): Server {
  // Node's own header limit is raised so that an overlong URI gets Salesforce's answer.
  return createServer({ maxHeaderSize: 64 * MAX_HEAD_BYTES, keepAliveTimeout: 120_000 }, (request, response) => {
    serve(service, request)
      .then((reply) => (reply ? send(response, reply) : response.destroy()))
      .catch((error: unknown) => {
        const refusal =
          error instanceof OrgError ? error : new OrgError('UNKNOWN_EXCEPTION', String(error), { status: 500 });
        send(response, errorReply(refusal));
      });
  });
}

async function serve(service: Service, request: IncomingMessage): Promise<Reply | undefined> {
  const { url: target = '/', headers, rawHeaders } = request;
  if (!LOOPBACK_HOST.test(headers.host ?? '')) {
    throw new OrgError('INVALID_HOST', 'The practice org answers only as 127.0.0.1 or localhost', { status: 403 });
  }
  if (target.length > MAX_HEAD_BYTES) return { status: 414, body: 'URI Too Long' };
  if (rawHeaders.reduce((size, text) => size + text.length + 2, target.length) > MAX_HEAD_BYTES) {
    return { status: 431, body: 'Request Header Fields Too Large' };
  }
  const body = request.method === 'GET' ? Buffer.alloc(0) : await readBody(request);
  const { path, query } = parseTarget(target);
  const incoming: Incoming = {
    org: service.org,
    origin: `http://${headers.host}`,
    method: (request.method === 'POST' && query.get('_HttpMethod')) || (request.method ?? 'GET'),
    path,
    query,
    // Only Set-Cookie comes as a list, and no request has one.
    headers: headers as Incoming['headers'],
    body,
  };
  return path.startsWith('/practice/') ? control(service, incoming) : service.answer(incoming, target);
}

async function readBody(request: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  if (size > MAX_BODY_BYTES)
    throw new OrgError('EXCEEDED_MAX_SIZE_REQUEST', `A request can hold at most ${MAX_BODY_BYTES} bytes`, {
      status: 413,
    });
  const body = Buffer.concat(chunks);
  return request.headers['content-encoding'] === 'gzip' ? gunzipSync(body, { maxOutputLength: MAX_BODY_BYTES }) : body;
}

function send(response: ServerResponse, { status, body, headers }: Reply): void {
  if (body === undefined) {
    response.writeHead(status, headers).end();
    return;
  }
  const isRaw = typeof body === 'string' || Buffer.isBuffer(body);
  const content = isRaw ? body : JSON.stringify(body);
  const type = `${isRaw ? 'text/plain' : 'application/json'};charset=UTF-8`;
  response
    .writeHead(status, { 'Content-Type': type, 'Content-Length': Buffer.byteLength(content), ...headers })
    .end(content);
}
