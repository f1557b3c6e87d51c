import { Ajv2020 } from 'ajv/dist/2020.js';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { reins } from '../../test/support/cli.ts';
import { startMockModel } from '../../test/support/mock-model.ts';
import { allowOrigins, useOtherServer } from '../../test/support/other-server.ts';
import { useServer } from '../../test/support/server.ts';
import { ROUTES } from './routes/list.ts';

const DEFINITIONS = `
tool: import_cases
kind: file-mapping
description: Create cases from an attached list.
object: Case
operation: insert
columns: { Subject: Subject }
---
agent: test
audience: everyone
tools: [get_current_user, create_records, import_cases]`;

const OWNER = 'support';
/** Both keys are for calling tools. The first is the owner's; the second is of an admin, who has View All Data. */
const CALLERS = ['nobody', 'agentKey', 'adminsAgentKey', 'otherUser', 'owner', 'admin'];

const ANYONE = [200, 200, 200, 200, 200, 200];
const SIGNED_IN = [401, 200, 200, 200, 200, 200];
const PEOPLE = [401, 403, 403, 200, 200, 200];
const ADMINS = [401, 403, 403, 403, 403, 200];
const OWNER_AND_KEY_OR_VIEW_ALL = [401, 200, 404, 404, 200, 200];
const OWNER_OR_VIEW_ALL = [401, 403, 403, 404, 200, 200];
const OWNER_DECIDES = [401, 403, 403, 404, 200, 404];
const OWNER_CHATS = [401, 403, 403, 404, 200, 403];

const agent = { agent: 'test' };
const mcpNotice = {
  body: { jsonrpc: '2.0', method: 'notifications/initialized' },
  headers: { accept: 'application/json, text/event-stream' },
};
const query = 'SELECT Id FROM Case';
const unsaved = { kind: 'soql-template', description: 'List cases.' };
const inputSchema = { type: 'object', properties: {} };
const saved = { type: 'agent', name: 'test' };

/** For each route: the status that each of `CALLERS` gets, and a request about something fresh of the owner's. */
const ROWS = {
  beginSignIn: [ANYONE.map(() => 303)],
  completeSignIn: [ANYONE.map(() => 400), () => ({ query: { state: 'unknown', code: 'any' } })],
  showSignInLink: [ANYONE, () => ({ query: { ticket: 'any' } })],
  useSignInLink: [[403, 403, 403, 401, 401, 401], () => ({ query: { ticket: 'wrong' } })],
  signOut: [[403, 403, 403, 200, 200, 200], () => ({ endsSession: true })],
  getApiDocument: [ANYONE],
  getSession: [ANYONE],
  getMe: [SIGNED_IN],
  listAgents: [SIGNED_IN],
  getOffer: [SIGNED_IN, () => ({ params: agent })],
  callTool: [SIGNED_IN, () => ({ params: agent, body: { tool: 'get_current_user' } })],
  listCalls: [SIGNED_IN],
  getCall: [OWNER_AND_KEY_OR_VIEW_ALL, async () => ({ params: await held() })],
  downloadRows: [OWNER_AND_KEY_OR_VIEW_ALL, async () => ({ params: { ...(await heldImport()), kind: 'plan' } })],
  approveCall: [OWNER_DECIDES, () => held().then((call) => ({ params: call, body: { digest: call.card.digest } }))],
  denyCall: [OWNER_DECIDES, async () => ({ params: await held() })],
  settleCall: [OWNER_OR_VIEW_ALL, async () => ({ params: await unknown(), body: { status: 'failed' } })],
  renewCall: [OWNER_DECIDES, async () => ({ params: await cancelled() })],
  reviseCall: [OWNER_DECIDES, async () => ({ params: await held(), body: { keep: [0] } })],
  getRecordName: [PEOPLE, () => ({ params: { id: site.org.users.admin.id } })],
  getPresentRecords: [OWNER_OR_VIEW_ALL, async () => ({ params: await held() })],
  uploadFile: [SIGNED_IN, () => ({ query: { name: 'a.csv' }, body: 'Subject\nA' })],
  getFile: [OWNER_AND_KEY_OR_VIEW_ALL, async () => ({ params: await file() })],
  downloadFile: [OWNER_OR_VIEW_ALL, async () => ({ params: await file() })],
  startConversation: [PEOPLE, () => ({ body: { ...agent, text: 'Hello' } })],
  sendMessage: [OWNER_CHATS, async () => ({ params: await conversation(), body: { text: 'More' } })],
  resumeConversation: [OWNER_CHATS, async () => ({ params: await conversation() })],
  listConversations: [PEOPLE],
  getConversation: [OWNER_OR_VIEW_ALL, async () => ({ params: await conversation() })],
  getTimeline: [OWNER_OR_VIEW_ALL, async () => ({ params: await conversation() })],
  getModelRequest: [OWNER_OR_VIEW_ALL, async () => ({ params: { ...(await conversation()), position: 2 } })],
  listDefinitions: [ADMINS],
  listTools: [ADMINS],
  getDefinitionsSchema: [ADMINS],
  exportDefinitions: [ADMINS],
  getDefinition: [ADMINS, () => ({ params: saved })],
  listVersions: [ADMINS, () => ({ params: saved })],
  saveDefinition: [ADMINS, () => ({ body: { definition: { agent: fresh() }, baseVersion: 0 } })],
  diffDefinitions: [ADMINS, () => ({ body: { definitions: [agent] } })],
  checkDefinitions: [ADMINS, () => ({ body: { sources: [{ path: 'a.yaml', text: 'agent: 1' }] } })],
  applyDefinitions: [ADMINS, () => ({ body: { sources: [{ path: 'a.yaml', text: `agent: ${fresh()}` }] } })],
  restoreVersion: [ADMINS, () => ({ params: saved, body: { version: 1, baseVersion: 1 } })],
  retireDefinition: [ADMINS, async () => ({ params: await spareAgent(), body: { baseVersion: 1 } })],
  listDeploys: [ADMINS],
  deployTools: [ADMINS, () => ({ body: { tools: [] } })],
  deployButtons: [ADMINS, () => ({ body: { ...agent, objects: ['Case'] } })],
  importTools: [ADMINS, () => reins(['deploy'], site.env).then(() => ({ body: { check: true } }))],
  getAgentImpact: [ADMINS, () => ({ params: agent })],
  replayCalls: [ADMINS, () => ({ body: { definitions: [{ ...agent, tools: ['get_current_user'] }] } })],
  getConversationAsCases: [OWNER_OR_VIEW_ALL, async () => ({ params: await conversation() })],
  getUnsavedImpact: [ADMINS, () => ({ body: { definition: { tool: 'get_record', kind: 'built-in' } } })],
  previewCard: [ADMINS, () => ({ params: agent, body: newCases() })],
  listObjects: [ADMINS],
  describeObject: [ADMINS, () => ({ params: { object: 'Case' } })],
  listActions: [ADMINS, () => ({ params: { kind: 'flow' } })],
  describeAction: [ADMINS, () => ({ params: { kind: 'flow', name: 'Escalate_Case' } })],
  listKinds: [ADMINS],
  checkTemplate: [ADMINS, () => ({ body: { query } })],
  measureTool: [ADMINS, () => ({ body: { ...unsaved, name: 'cases', category: 'read', tier: 'core', inputSchema } })],
  extractSample: [
    ADMINS,
    async () => ({ body: { file: (await clients.admin.post('/api/files?name=a.csv', 'A\n1')).body.handle } }),
  ],
  tryTool: [ADMINS, () => ({ body: { definition: { ...unsaved, tool: 'cases', query }, args: {} } })],
  generateTool: [ADMINS, () => proposing()],
  reviewDraftAgent: [ADMINS, () => ({ body: { definition: { ...agent, tools: ['get_record'] } } })],
  explainTool: [ADMINS, () => ({ params: agent, body: { tool: 'get_record', userId: site.org.users.rep.id } })],
  listUsers: [ADMINS],
  getInsights: [ADMINS],
  getAdvice: [ADMINS],
  getModel: [ADMINS],
  saveModel: [ADMINS, () => ({ body: { model: 'anthropic:any', key: 'any' } })],
  removeModel: [ADMINS],
  testModel: [ADMINS, () => ({ body: {} })],
  listAudit: [PEOPLE, () => ({ query: { details: true } })],
  exportAudit: [PEOPLE, () => ({ query: { details: true, format: 'csv' } })],
  listCheckpoints: [ADMINS],
  makeCheckpoint: [ADMINS],
  verifyAudit: [ADMINS, () => ({ body: {} })],
  undo: [PEOPLE, async () => ({ body: { callId: (await held()).id } })],
  listStops: [SIGNED_IN],
  stop: [ADMINS, () => ({ body: { scope: 'tool', target: 'run_report' } })],
  resume: [ADMINS, () => ({ body: { scope: 'tool', target: 'run_report' } })],
  speakMcp: [[401, 202, 202, 401, 401, 401], () => ({ params: agent, ...mcpNotice })],
  listenToMcpSession: [[401, 405, 405, 401, 401, 401], () => ({ params: agent })],
  endMcpSession: [[401, 405, 405, 401, 401, 401], () => ({ params: agent })],
  describeMcpResource: [ANYONE, () => ({ params: agent })],
  describeAuthorization: [ANYONE],
  registerClient: [ANYONE.map(() => 201), () => ({ body: { redirect_uris: [`${site.url}/back`] } })],
  authorize: [[303, 303, 303, 400, 400, 400], () => ({ query: { client_id: 'unknown' } })],
  showConsent: [[401, 403, 403, 400, 400, 400], () => ({ params: { id: 'over' } })],
  answerConsent: [[401, 403, 403, 400, 400, 400], () => ({ params: { id: 'over' } })],
  finishAuthorization: [[401, 403, 403, 400, 400, 400], () => ({ params: { id: 'over' } })],
  issueToken: [ANYONE.map(() => 400)],
  revokeToken: [ANYONE.map(() => 400)],
  listServers: [ADMINS],
  registerServer: [ADMINS, () => ({ body: { name: fresh(), url: other.url } })],
  removeServer: [ADMINS, async () => ({ params: await otherServer() })],
  listServerTools: [ADMINS, async () => ({ params: await otherServer() })],
  pickServerTools: [ADMINS, async () => ({ params: await otherServer(), body: { tools: [{ name: 'echo' }] } })],
  acceptServerChange: [ADMINS, () => pickedTool()],
  beginServerSignIn: [ADMINS, async () => ({ params: await otherServer(`${site.url}/mcp/test`) })],
  finishServerSignIn: [ANYONE.map(() => 400), () => ({ query: { state: 'none.wrong' } })],
  listKeys: [PEOPLE],
  createKey: [PEOPLE, () => ({ body: { name: 'mine' } })],
  revokeKey: [OWNER_OR_VIEW_ALL, async () => ({ params: await site.key(OWNER) })],
};

let [model, clients, document, made] = [undefined, undefined, undefined, 0];
const site = useServer(async () => {
  model = await startMockModel();
  model.otherwise(() => 'Hello.');
  return { definitions: DEFINITIONS, env: model.env() };
});
afterAll(() => model.close());

const other = useOtherServer();
beforeAll(() => allowOrigins(site.home, [other.url, site.url]));

const schemas = new Ajv2020({ strict: false, validateFormats: false });
beforeAll(async () => {
  const keys = { agentKey: await site.key(OWNER, agent), adminsAgentKey: await site.key('admin') };
  clients = { nobody: site.nobody, ...keys, ...(await browsers()) };
  document = (await site.nobody.get('/api/openapi.json')).body;
  schemas.addSchema(document, 'api');
});

async function browsers() {
  return { otherUser: await site.browser('rep'), owner: await site.browser(OWNER), admin: await site.browser('admin') };
}

function proposing() {
  model.otherwise(() => JSON.stringify({ tool: 'cases', description: 'List cases.', query }));
  return { body: { kind: 'soql-template', query } };
}

const fresh = () => `fresh_${made++}`;
const asOwner = async (path, body) => (await clients.owner.post(path, body)).body;
const newCases = () => ({
  tool: 'create_records',
  args: { object: 'Case', records: [{ Subject: fresh() }, { Subject: fresh() }] },
});
const held = () => asOwner('/api/agents/test/calls', newCases());
const file = () => asOwner('/api/files?name=cases.csv', `Subject\n${fresh()}`);
const heldImport = async () =>
  asOwner('/api/agents/test/calls', { tool: 'import_cases', args: { file: (await file()).handle } });
const conversation = async () => (await clients.owner.post('/api/conversations', { ...agent, text: 'Hi' })).events[0];

async function unknown() {
  const { id, card } = await held();
  site.org.fault({ kind: 'drop-after-commit', on: 'write' });
  return asOwner(`/api/calls/${id}/approve`, { digest: card.digest });
}

async function cancelled() {
  const call = await held();
  await asOwner(`/api/calls/${call.id}/revise`, { keep: [0] });
  return call;
}

async function otherServer(url = other.url) {
  return { server: (await clients.admin.post('/api/servers', { name: fresh(), url })).body.name };
}

async function pickedTool() {
  const { server } = await otherServer();
  await clients.admin.post(`/api/servers/${server}/tools`, { tools: [{ name: 'echo' }] });
  const [{ digest }] = (await clients.admin.post(`/api/servers/${server}/listing`)).body;
  return { params: { tool: `${server}_echo` }, body: { digest } };
}

async function spareAgent() {
  const name = fresh();
  await site.apply(`agent: ${name}`);
  return { type: 'agent', name };
}

/** Any change of state is audited, so the log's length shows one. */
const auditLength = async () => (await site.reins.store.db.selectFrom('head').select('seq').executeTakeFirst()).seq;

function expectDocumented({ method, path }, reply) {
  const status = reply.status === 200 ? 200 : 'default';
  const type = reply.events ? 'text/event-stream' : 'application/json';
  const steps = ['paths', path, method, 'responses', status, 'content', type, 'schema'];
  const validate = schemas.getSchema(`api#/${steps.map((step) => String(step).replaceAll('/', '~1')).join('/')}`);
  for (const value of reply.events ?? [reply.body]) expect(validate(value) || validate.errors).toBe(true);
}

test('every route has a row', () => {
  expect(Object.keys(ROWS).sort()).toEqual(Object.keys(ROUTES).sort());
});

test('the document has every route of the API, and no two share an address', () => {
  const documented = Object.values(document.paths).flatMap((path) => Object.values(path).map((it) => it.operationId));
  const served = Object.keys(ROUTES).filter((name) => ROUTES[name].declared.path.startsWith('/api/'));
  expect(documented.sort()).toEqual(served.sort());
});

describe('each caller gets the status in the table, and a reply that the document describes', () => {
  test.each(Object.keys(ROWS))('%s', async (name) => {
    const [expected, request = () => ({})] = ROWS[name];
    const { declared } = ROUTES[name];
    const statuses = {};
    let prepared = await request();
    for (const caller of CALLERS) {
      const { params, query, body, headers, endsSession } = prepared;
      const path = declared.path.replace(/\{(\w+)\}/g, (_, key) => params[key]);
      const before = await auditLength();
      const reply = await clients[caller].send(declared.method, `${path}?${new URLSearchParams(query)}`, body, headers);
      statuses[caller] = reply.status;
      if (declared.path.startsWith('/api/') && (reply.body || reply.events)) expectDocumented(declared, reply);
      if (reply.status === 200 && 'parse' in declared.reply)
        expect(declared.reply.parse(reply.body)).toEqual(reply.body);
      if (declared.method === 'get' || reply.status >= 400) expect(await auditLength()).toBe(before);
      else if (endsSession) Object.assign(clients, await browsers());
      else if (caller !== CALLERS.at(-1)) prepared = await request();
    }
    expect(statuses).toEqual(Object.fromEntries(CALLERS.map((caller, index) => [caller, expected[index]])));
  });
});
