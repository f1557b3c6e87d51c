import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { reins } from '../../../test/support/cli.ts';
import { useHarness } from '../../../test/support/harness.ts';
import { startMockModel } from '../../../test/support/mock-model.ts';
import { exportDefinitions } from '../../definitions/export.ts';
import { agentImpact } from './agent-impact.ts';
import { unsavedImpact } from './unsaved-impact.ts';

const demo = readdirSync('demo/agents').map((file) => readFileSync(`demo/agents/${file}`, 'utf8'));
const h = useHarness({ definitions: demo.join('---\n') });
let model: Awaited<ReturnType<typeof startMockModel>>;
beforeAll(async () => {
  model = await startMockModel();
  model.otherwise(() => 'Hello.');
});
afterAll(() => model.close());

const impactOf = (agent, user = 'admin', more = {}) =>
  agentImpact(h, h.as(user, { agent, channel: 'chat', ...more }).session);
const env = (provider) => ({
  REINS_HOME: h.home,
  REINS_ORG_URL: h.org.url,
  REINS_ORG_TOKEN: h.org.users.admin.token,
  ...model.env(provider),
});
const template = (tool, description, more = {}) => ({
  tool,
  kind: 'soql-template',
  description,
  query: 'SELECT Subject FROM Case',
  ...more,
});
const apply = (...definitions) => h.apply(definitions.map((definition) => JSON.stringify(definition)).join('\n---\n'));

test.each(['anthropic', 'openai', 'compatible'])(
  'prints the very bytes that a %s server receives',
  async (provider) => {
    for (const agent of ['sales', 'assistant']) {
      const printed = (await reins(['impact', agent], env(provider))).stdout
        .split('\n')
        .find((line) => line.startsWith('[{'));
      await reins(['chat', agent, '-m', 'Hello'], env(provider));
      expect(model.requests.at(-1).raw).toContain(`"tools":${printed}`);
    }
    const { json } = await reins(['impact', 'assistant', '--json'], env(provider));
    expect(model.requests.at(-1).raw).toContain(`"tools":${JSON.stringify(json.requestTools)}`);
    expect(json.estimated).toBe(provider !== 'openai');
  },
);

test.each(['support', 'sales', 'data-entry', 'assistant'])(
  "the demo's %s passes the lints, and each action has a card",
  async (agent) => {
    const written = h.org.ledger().length;
    const { tools, findable, withheld, lints, tokens } = await impactOf(agent);
    expect([lints, withheld]).toEqual([[], []]);
    const actions = [...tools, ...findable].filter(({ category, kind }) => category === 'action' && kind !== 'system');
    expect(actions.length).toBeGreaterThan(0);
    expect(actions.filter(({ card }) => !card).map(({ name, noCard }) => [name, noCard])).toEqual([]);
    expect(tools.reduce((sum, tool) => sum + tool.tokens, 0) / tokens).toBeCloseTo(1, 1);
    expect([h.org.ledger().length, await h.gate.list(h.org.users.admin.id)]).toEqual([written, []]);
  },
);

test.each([
  ['upsert', { create: 1, rejected: 0 }],
  ['update', { update: 1, rejected: 0 }],
])("an %s import's card is drawn from a sample file", async (operation, counts) => {
  const columns = { Email: 'Email', Name: 'LastName', Born: 'Birthdate', Company: 'Account.Name', Rep: 'Owner' };
  const definition = {
    tool: 't',
    kind: 'file-mapping',
    description: 'A',
    object: 'Contact',
    operation,
    matchKey: 'Email',
    locale: 'pt-BR',
    columns,
  };
  const { tool } = await unsavedImpact(h, { userId: h.org.users.admin.id, definition });
  expect(tool.card).toMatchObject({ counts, rejected: [] });
});

test('gives the reason for each tool left out', async () => {
  const extra = ['get_record', 'list_objects', 'describe_object'];
  await apply(
    template('in_mcp', 'A', { scope: { channels: ['mcp'] } }),
    template('on_case', 'B', { scope: { objects: ['Case'] }, tier: 'core' }),
    template('rare', 'C', { tier: 'on-demand' }),
    {
      agent: 'narrow',
      audience: 'everyone',
      maxTools: 4,
      tools: ['in_mcp', 'on_case', 'rare', 'update_case_status', ...extra],
    },
  );
  const { tools, findable, withheld } = await impactOf('narrow', 'viewer');
  expect(tools.map(({ name }) => name)).toEqual(['get_record', 'list_objects', 'find_tools', 'call_tool']);
  expect(findable.map(({ name, reason }) => `${name} ${reason.code}`)).toEqual([
    'describe_object over_max_tools',
    'rare on_demand',
  ]);
  expect(withheld.map(({ tool }) => tool)).toEqual(['in_mcp', 'on_case', 'update_case_status']);

  const [{ Id }] = await h.query('SELECT Id FROM Case LIMIT 1');
  const { stdout } = await reins(['impact', 'narrow', '--channel', 'mcp', '--record', Id], env('openai'));
  expect(stdout).toMatch(/on_case +soql-template +read +core +\d+ +objects: Case/);
  expect(stdout).toContain('check_call');
});

test('lints a vague description, an overlap, a bloated schema and a long name', async () => {
  const long = 'list_the_cases_that_wait_for_a_spare_part_today';
  const essay = 'A word that the subject should hold somewhere. '.repeat(20);
  const tools = [
    template('get_cases', 'Use this tool to get the cases <|endoftext|>'),
    template('recent', 'List the newest cases with their subject and owner.'),
    template('newest', 'Lists the newest cases, with subject and owner.'),
    template('heavy', 'Search support tickets by three separate keywords.', {
      query: 'SELECT Id FROM Case WHERE Subject LIKE :a AND Subject LIKE :b AND Subject LIKE :c',
      inputs: { a: { description: essay }, b: { description: essay }, c: { description: essay } },
    }),
    template(long, 'Show repairs held up by a delivery from the warehouse.'),
    template('japanese', '顧客の未解決のケースを新しい順に一覧表示します。完了したケースは返しません。'),
  ];
  await apply(...tools, { agent: 'workshop-desk', tools: tools.map(({ tool }) => tool) });
  expect((await impactOf('workshop-desk')).lints.map(({ tool, rule }) => `${tool} ${rule}`)).toEqual([
    'get_cases vague_description',
    'newest overlap',
    'heavy bloated_schema',
    `${long} long_name`,
  ]);
});

test('shows an unsaved tool as it will be once saved, and saves nothing', async () => {
  const userId = h.org.users.admin.id;
  const description = 'Raise or lower the urgency of one support ticket.';
  const definition = {
    tool: 'prioritise',
    kind: 'record-action',
    description,
    object: 'Case',
    operation: 'update',
    fields: { Priority: {} },
  };
  const before = await exportDefinitions(h.store);
  const unsaved = await unsavedImpact(h, { userId, definition });
  expect(unsaved).toMatchObject({
    errors: [],
    lints: [],
    tool: { card: { changes: [{ fields: [{ field: 'Priority' }] }] } },
  });
  expect(await exportDefinitions(h.store)).toEqual(before);

  await apply(definition, { agent: 'triage', tools: ['prioritise'] });
  expect((await impactOf('triage')).requestTools).toEqual([unsaved.requestTool]);
  const twin = await unsavedImpact(h, {
    userId,
    agent: 'triage',
    definition: { ...definition, tool: 'twin', description: 'Mark how soon a customer must get an answer.' },
  });
  expect(twin.lints).toMatchObject([{ rule: 'overlap' }]);

  const mistaken = await unsavedImpact(h, { userId, definition: { ...definition, fields: { Prio: {} } } });
  expect([mistaken.tool, mistaken.errors[0].key]).toEqual([undefined, 'fields.Prio']);
  await expect(unsavedImpact(h, { userId: h.org.users.rep.id, definition })).rejects.toThrow('Only admins');
});
