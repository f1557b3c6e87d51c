import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, it } from 'vitest';
import { BUILT_INS } from '../src/tools/kinds.ts';
import { useHarness } from './support/harness.ts';

const NAMES = BUILT_INS.map(({ name }) => name);
const BUILT = {
  edit_deals: `kind: record-action, object: Opportunity, operation: update, maxRecords: 5,
    fields: { StageName: {}, CloseDate: {}, Amount: { min: 0 }, Type: {}, NextStep: { pattern: '^\\w' }, IsPrivate: {} }`,
  send_quote: 'kind: apex-class, class: SendRenewalQuote',
  escalate: 'kind: flow, flow: Escalate_Case',
  sum_up: 'kind: prompt-template, template: Summarize_Case',
  by_stage: 'kind: soql-template, query: "SELECT Name FROM Opportunity WHERE StageName IN :stages AND CloseDate < :by"',
};

const h = useHarness({
  definitions: [
    ...Object.entries(BUILT).map(([name, keys]) => `{ tool: ${name}, description: A test tool., ${keys} }`),
    `{ agent: test, audience: everyone, maxTools: 50, tools: [${[...NAMES, ...Object.keys(BUILT)]}] }`,
  ].join('\n---\n'),
});

async function argumentsByTool() {
  const [{ Id: contact, AccountId: account }] = await h.query('SELECT Id, AccountId FROM Contact LIMIT 1');
  const [{ Id: lead }] = await h.query('SELECT Id FROM Lead LIMIT 1');
  const [{ Id: deal }] = await h.query('SELECT Id FROM Opportunity WHERE Discount_Percent__c >= 15 LIMIT 1');
  return {
    get_current_user: {},
    list_objects: {},
    describe_object: { object: 'Opportunity' },
    get_picklist_values: { object: 'Case', field: 'Status' },
    query_records: { soql: 'SELECT Name, AnnualRevenue FROM Account LIMIT 3' },
    aggregate_records: { object: 'Opportunity', metrics: ['SUM(Amount)'] },
    search_records: { text: "O'Brien" },
    get_record: { id: deal },
    get_related_records: { id: account, relationship: 'Opportunities' },
    run_report: { report: 'Pipeline_By_Stage' },
    create_records: { object: 'Case', records: [{ Subject: 'New' }] },
    update_records: { object: 'Account', records: [{ Id: account, AnnualRevenue: 1 }] },
    upsert_records: { object: 'Contact', key: 'External_Id__c', records: [{ External_Id__c: 'CON-2001', Title: 'A' }] },
    delete_records: { ids: [lead] },
    log_activity: { type: 'call', record_ids: [contact], subject: 'Spoke' },
    post_to_chatter: { record_id: account, text: 'Hello' },
    send_email: { recipient_ids: [contact], subject: 'Hello', body: 'Hello' },
    submit_for_approval: { record_id: deal },
  };
}

describe.each(['admin', 'rep', 'support', 'viewer'])('the 18 built-in tools, as %s', (user) => {
  it('return data, or a refusal that names its layer and leaks nothing', async () => {
    const args = await argumentsByTool();
    expect(Object.keys(args).sort()).toEqual([...NAMES].sort());
    for (const name of NAMES) {
      const { status, text, error } = await h.as(user).act(name, args[name]);
      expect(text, name).not.toMatch(/\n\s+at |\.ts:\d|node_modules|\/services\/|127\.0\.0\.1|undefined|\[object/);
      expect(text).not.toContain(h.org.users[user].token);
      if (status === 'succeeded' || user === 'admin') {
        expect({ name, status, text }).toEqual({ name, status: 'succeeded', text: expect.stringMatching(/\S/) });
      } else {
        expect({ name, status, text }).toMatchObject({ name, status: expect.stringMatching(/^(refused|failed)$/) });
        expect(error.code, text).not.toBe('invalid_arguments');
        expect(error.layer, text).toMatch(/^(salesforce|input)$/);
        expect(text).toContain(`${error.code} (${error.layer})`);
        expect(text).toContain('Next: ');
      }
    }
    if (user === 'viewer') expect(h.org.ledger()).toEqual([]);
  });
});

it.each(BUILT_INS.filter(({ category }) => category === 'action'))('$name has a sample card', async ({ name }) => {
  for (const user of ['admin', 'rep']) {
    const { changes, details } = await h.gate.preview({ ...h.as(user).session, tool: name });
    expect(changes.length + details.length).toBeGreaterThan(0);
  }
  expect(h.org.ledger()).toEqual([]);
});

describe('what a model is offered', () => {
  const offered = async () => (await h.as('admin').offer()).tools;

  it('compiles in strict Ajv', async () => {
    const tools = await offered();
    expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining([...NAMES, ...Object.keys(BUILT)]));
    const ajv = formats.default(new Ajv2020({ strict: true }));
    for (const { inputSchema } of tools) ajv.compile(inputSchema);
  });

  // Both take names of up to 64 letters, digits, _ and -, and an object at the root with no union or enum there.
  // Anthropic limits property names in the same way, and OpenAI refuses an array without `items`.
  it('keeps to what Anthropic and OpenAI accept', async () => {
    function check(schema) {
      expect(schema).not.toHaveProperty('$ref');
      if (schema.type === 'array') check(schema.items);
      for (const [key, inner] of Object.entries(schema.properties ?? {})) {
        expect(key).toMatch(/^[\w.-]{1,64}$/);
        check(inner);
      }
    }
    for (const { name, description, inputSchema } of await offered()) {
      expect(name).toMatch(/^[\w-]{1,64}$/);
      expect(description.length).toBeLessThanOrEqual(1024);
      expect(inputSchema).toMatchObject({ type: 'object', properties: {} });
      expect(['type', 'properties', 'required', 'additionalProperties']).toEqual(
        expect.arrayContaining(Object.keys(inputSchema)),
      );
      check(inputSchema);
    }
  });

  it('defines the 18 built-in tools within 2,330 tokens, and the actions within 1,100', async () => {
    const tools = (await offered()).filter(({ name }) => NAMES.includes(name));
    const tokens = (some) =>
      countTokens(
        JSON.stringify(some.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }))),
      );
    expect(tokens(tools)).toBeLessThanOrEqual(2330);
    expect(tokens(tools.filter(({ category }) => category === 'action'))).toBeLessThanOrEqual(1100);
  });
});
