import { json } from 'node:stream/consumers';
import { allowOrigins } from '../../test/support/other-server.ts';
import { startTestServer } from '../../test/support/server.ts';
import { here, listen } from './run-checker.js';
import { runSuite } from './suite.js';

const SIGN_INS = 3;
const SAMPLES = { string: 'text', number: 1, integer: 1, boolean: true, object: {}, array: [] };

export async function* client() {
  const site = await startTestServer();
  allowOrigins(site.home, ['http://localhost:*', 'http://127.0.0.1:*']);
  const admin = await site.browser('admin');
  let played = 0;
  const driver = await listen(async (request, response) => {
    await play(site, admin, `s${played++}`, await json(request)).then(
      () => response.end(),
      (error) => response.writeHead(500).end(error.message),
    );
  });
  try {
    const command = `${process.execPath} ${here('client-command.js')} ${driver.url}`;
    yield* runSuite('client', ['--command', command, '--timeout', '90000']);
  } finally {
    driver.close();
    await site.close();
  }
}

/** What an admin does through the API: register the server, sign in if told to, pick every tool, and call each. */
async function play(site, admin, name, { url, context }) {
  let signIns = 0;
  async function post(path, body) {
    const { body: reply } = await admin.post(path, body);
    if (reply.error?.code === 'server_refused' && signIns++ < SIGN_INS) {
      const { url: signInUrl } = await post(`/api/servers/${name}/sign-in`);
      const back = new URL((await fetch(signInUrl, { redirect: 'manual' })).headers.get('location'));
      const { status, text } = await admin.get(back.pathname + back.search);
      if (status !== 200) throw new Error(text.slice(text.indexOf('<main>')));
      return post(path, body);
    }
    if (reply.error && !reply.status) throw new Error(reply.error.message);
    return reply;
  }

  const client = context.client_id && { id: context.client_id, secret: context.client_secret };
  await post('/api/servers', { name, url, client });
  const listed = await post(`/api/servers/${name}/listing`);
  if (listed.length === 0) return;
  const tools = listed.map((tool, index) => ({ name: tool.name, as: `${name}_${index}`, category: 'read' }));
  await post(`/api/servers/${name}/tools`, { tools });
  const names = tools.map(({ as }) => as);
  await site.apply(`{ agent: ${name}, tools: [${names}], untrusted: { trustedTools: [${names}] } }`);
  for (const call of context.toolCalls ?? listed.map((tool) => ({ ...tool, arguments: sampleFor(tool, listed) }))) {
    const tool = tools.find((each) => each.name === call.name).as;
    await post(`/api/agents/${name}/calls`, { tool, args: call.arguments });
  }
}

function sampleFor({ name, current: { inputSchema } }, listed) {
  // This one wants to be told how another tool's schema reached us.
  if (name === 'json_schema_echo') return { schema: listed.find((tool) => tool.name !== name).current.inputSchema };
  return Object.fromEntries(
    (inputSchema.required ?? []).map((key) => [key, SAMPLES[inputSchema.properties[key].type]]),
  );
}
