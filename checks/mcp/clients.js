// The Inspector and a client of SDK version 1 each sign in, read, and write once a person approves.
import assert from 'node:assert/strict';
import { UnauthorizedError } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { answerConsent, clientMemory } from '../../test/support/oauth.ts';
import { startTestServer } from '../../test/support/server.ts';
import { freePort, runChecker } from './run-checker.js';

const site = await startTestServer({
  definitions: '{ agent: support, audience: everyone, tools: [query_records, create_records] }',
});
const endpoint = `${site.url}/mcp/support`;
const browser = await site.browser('support');
let signIns = 0;

async function signIn(url) {
  signIns++;
  return (await answerConsent(browser, url)).back;
}

async function readAndWrite(name, callTool) {
  const before = signIns;
  const read = async () => {
    const result = await callTool('query_records', { soql: `SELECT Subject FROM Case WHERE Subject = 'From ${name}'` });
    assert.equal(result.isError, false);
    return result.content[0].text.includes(`From ${name}`);
  };
  const held = await callTool('create_records', { object: 'Case', records: [{ Subject: `From ${name}` }] });
  const [, id] = held.content[0].text.match(/\/approvals\/(\S+)/);
  assert.equal(await read(), false);
  const { card } = (await browser.get(`/api/calls/${id}`)).body;
  await browser.post(`/api/calls/${id}/approve`, { digest: card.digest });
  assert.match((await callTool('check_call', { id })).content[0].text, /succeeded/);
  assert.equal(await read(), true);
  assert.equal(signIns, before + 1);
  console.log(`ok: ${name} signed in, read and wrote`);
}

function versionOne() {
  const authProvider = clientMemory(`${site.url}/back`);
  const transport = () => new StreamableHTTPClientTransport(new URL(endpoint), { authProvider });
  return async function callTool(name, args) {
    const client = new Client({ name: 'check', version: '1.0.0' });
    try {
      await client.connect(transport());
      return await client.callTool({ name, arguments: args });
    } catch (error) {
      if (!(error instanceof UnauthorizedError) || authProvider.tokens()) throw error;
      await transport().finishAuth((await signIn(String(authProvider.saved.signInUrl))).searchParams.get('code'));
      return callTool(name, args);
    } finally {
      await client.close();
    }
  };
}

async function inspector(name, args) {
  const target = ['--cli', '--server-url', endpoint, '--transport', 'http', '--protocol-era', 'auto'];
  const call = ['--method', 'tools/call', '--tool-name', name, '--tool-args-json', JSON.stringify(args)];
  // Without a terminal it signs in only when it may start a browser. `true` stands in for one, and `signIn` does its work.
  const env = { HOME: site.home, MCP_INSPECTOR_SECRET_STORE: 'file', MCP_AUTO_OPEN_ENABLED: 'true', BROWSER: 'true' };
  const run = await runChecker('mcp-inspector', [...target, ...call, '--callback-url', callback], { env, signIn });
  assert.equal(run.code, 0, run.stderr);
  return JSON.parse(run.stdout);
}

const callback = `http://127.0.0.1:${await freePort()}/oauth/callback`;
try {
  await readAndWrite('SDK version 1', versionOne());
  await readAndWrite('the Inspector', inspector);
} finally {
  await site.close();
}
