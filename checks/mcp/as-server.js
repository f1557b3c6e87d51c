import { request as forward } from 'node:http';
import { pickTools } from '../../src/app/server-tools.ts';
import { allowOrigins, startOtherServer } from '../../test/support/other-server.ts';
import { startTestServer } from '../../test/support/server.ts';
import { listen } from './run-checker.js';
import { runSuite } from './suite.js';

const ANY = { type: 'object', properties: {} };
const RICH = {
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  type: 'object',
  $defs: { address: { $anchor: 'addressDef', type: 'object', properties: { city: { type: 'string' } } } },
  properties: { address: { $ref: '#/$defs/address' }, phone: { type: 'string' }, email: { type: 'string' } },
  allOf: [{ anyOf: [{ required: ['phone'] }, { required: ['email'] }] }],
  ...JSON.parse(
    '{ "if": { "required": ["address"] }, "then": { "required": ["phone"] }, "else": { "required": ["email"] } }',
  ),
  additionalProperties: false,
};

/** The suite calls tools by fixed names. They come from another server, through the kind `mcp`, like anyone's. */
const SCHEMAS = {
  test_simple_text: ANY,
  test_error_handling: ANY,
  test_trigger_tool_change: ANY,
  test_logging_tool: ANY,
  json_schema_2020_12_tool: RICH,
};
const NAMES = Object.keys(SCHEMAS);

export async function* server() {
  let authorization;
  // The suite sends no credentials, so a proxy adds a key. It passes Host and Origin on unchanged.
  const proxy = await listen((request, response) => {
    const options = { method: request.method, headers: { ...request.headers, authorization } };
    const onward = forward(site.server.address + request.url, options, (reply) => {
      response.writeHead(reply.statusCode, reply.headers).flushHeaders();
      reply.on('error', () => response.destroy()).pipe(response);
    });
    request.pipe(onward.on('error', () => response.destroy()));
    response.on('close', () => onward.destroy());
  });
  const site = await startTestServer({ env: { REINS_PUBLIC_URL: proxy.url } });
  const other = await startOtherServer();
  try {
    await supplyTools(site, other);
    ({ authorization } = (await site.key('rep')).headers);
    yield* runSuite('server', ['--url', `${proxy.url}/mcp/suite`]);
  } finally {
    proxy.close();
    await Promise.all([site.close(), other.close()]);
  }
}

async function supplyTools(site, other) {
  let edits = 0;
  const trusted = `untrusted: { trustedTools: [${NAMES}] }`;
  const saveAgent = () =>
    site.apply(`{ agent: suite, prompt: Edit ${edits++}, audience: everyone, tools: [${NAMES}], ${trusted} }`);
  other.tools = NAMES.map((name) => ({ name, description: `The suite's ${name}.`, inputSchema: SCHEMAS[name] }));
  other.answer = async (_, name) => {
    if (name === 'test_trigger_tool_change') await saveAgent();
    return { content: [{ type: 'text', text: 'An answer.' }], isError: name === 'test_error_handling' };
  };
  allowOrigins(site.home, [other.url]);
  const { user, org } = await site.reins.signIn();
  await site.reins.servers.registry.register(user.id, 'suite', { url: other.url });
  const choices = NAMES.map((name) => ({ name, as: name, category: 'read' }));
  await pickTools(site.reins, org, 'suite', choices);
  await saveAgent();
}
