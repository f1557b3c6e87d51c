// Stands in front of a practice org. It remembers the reply to each GET until something is written, counts requests,
// can delay them, and answers the SOAP login with which the community servers sign in.
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';

const [upstream = '', token, userId] = process.argv.slice(2);
const org = new Pool(upstream);
/** @type {Map<string, Reply>} */
const remembered = new Map();
let requests = 0;
let delayMs = 0;

/** @typedef {{ status: number, headers: import('node:http').OutgoingHttpHeaders, body: Buffer | string }} Reply */

const server = createServer(async (request, response) => {
  const { url = '' } = request;
  if (url.startsWith('/mock/')) return response.end(control(url));
  requests++;
  if (delayMs > 0) await sleep(delayMs);
  const { status, headers, body } = url.includes('/Soap/u/') ? login() : await answer(request);
  response.writeHead(status, { ...headers, 'content-length': Buffer.byteLength(body) }).end(body);
});
server.keepAliveTimeout = 600_000;
server.listen(0, '127.0.0.1', () => console.log(JSON.stringify({ url: address() })));

function address() {
  return `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`;
}

/** @param {string} url */
function control(url) {
  delayMs = Number(new URL(url, address()).searchParams.get('ms') ?? delayMs);
  return String(requests);
}

/** @param {import('node:http').IncomingMessage} request */
async function answer(request) {
  const { method = 'GET', url: path = '', headers: sent } = request;
  const key = `${sent.authorization} ${sent['sforce-query-options']} ${path}`;
  const known = method === 'GET' && remembered.get(key);
  if (known) return known;
  const { host, connection, 'transfer-encoding': chunked, ...headers } = sent;
  const reply = await org.request({ method, path, headers, body: method === 'GET' ? null : await buffer(request) });
  const { connection: _, 'keep-alive': __, 'transfer-encoding': ___, ...kept } = reply.headers;
  const fresh = { status: reply.statusCode, headers: kept, body: await buffer(reply.body) };
  if (method !== 'GET') remembered.clear();
  else if (fresh.status === 200 && !path.includes('/jobs/')) remembered.set(key, fresh);
  return fresh;
}

/** @returns {Reply} */
function login() {
  const session = `<serverUrl>${address()}/services/Soap/u/66.0</serverUrl><sessionId>${token}</sessionId>`;
  const who = `<userId>${userId}</userId><organizationId>${token?.slice(0, 15)}</organizationId>`;
  return { status: 200, headers: { 'content-type': 'text/xml' }, body: `<result>${session}${who}</result>` };
}
