import assert from 'node:assert/strict';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { ratioAtMost } from '../frame/row.ts';
import type { Scenario } from '../frame/scenario.ts';
import type { McpTool } from '../stage/mcp-client.ts';
import { API, CASE_FIELDS, casesQuery, Org } from '../stage/org.ts';
import { communityServer, queryCases } from '../stage/peers.ts';
import { agent, BUILT_INS, Home } from '../stage/reins.ts';

/** The peer's tools that read and write records. Its others manage metadata and Apex. */
const DATA_TOOLS = 'search_objects describe_object query_records aggregate_query dml_records search_all'
  .split(' ')
  .map((name) => `salesforce_${name}`);

export const tokens: Scenario = {
  name: 'tokens',
  async run(bench) {
    const org = await Org.mock(bench);
    const reins = await (await Home.create(bench, org, [agent(BUILT_INS)])).mcp();
    const peer = await communityServer(bench, 'tsmztech', org);

    const cases = await org.query<Record<string, string> & { Account: { Name: string } }>(casesQuery(50));
    const values = cases.map((row) => [
      row.Id?.slice(0, 15),
      row.CaseNumber,
      row.Subject,
      row.Status,
      row.Priority,
      row.Account.Name,
    ]);
    const bare = [CASE_FIELDS, ...values].map((row) => row.join('\t')).join('\n');
    const result = await reins.call('query_records', { soql: casesQuery(50) });
    const theirResult = await queryCases(peer, 50);
    assert.equal(cases.length, 50);
    assert.ok(result.includes(bare), 'Reins gives every value');
    assertHolds(theirResult, values.flat());

    const { fields } = await org.http.json<{ fields: Field[] }>(`${API}/sobjects/Account/describe`);
    const described = await reins.call('describe_object', { object: 'Account' });
    const theirDescribe = await peer.call('salesforce_describe_object', { objectName: 'Account' });
    const facts = fields.flatMap(({ name, picklistValues }) => [name, ...picklistValues.map(({ value }) => value)]);
    assert.equal(fields.length, 70);
    for (const text of [described, theirDescribe]) assertHolds(text, facts);

    return [
      {
        work: 'Definitions of all 18 built-in tools',
        unit: 'tokens',
        reins: definitionTokens(await reins.tools(), BUILT_INS),
        peer: { name: "tsmztech's 6 data tools", figure: definitionTokens(await peer.tools(), DATA_TOOLS) },
        target: ratioAtMost(1),
      },
      {
        work: 'A result of 50 cases, 6 fields',
        unit: 'tokens',
        reins: countTokens(result),
        peer: { name: 'tsmztech', figure: countTokens(theirResult) },
        limit: { name: 'the bare values', figure: countTokens(bare) },
        target: ratioAtMost(0.5),
      },
      {
        work: 'A describe of Account, 70 fields',
        unit: 'tokens',
        reins: countTokens(described),
        peer: { name: 'tsmztech', figure: countTokens(theirDescribe) },
        target: ratioAtMost(0.5),
      },
    ];
  },
};

interface Field {
  name: string;
  picklistValues: { value: string }[];
}

function definitionTokens(tools: McpTool[], names: string[]): number {
  const chosen = tools.filter(({ name }) => names.includes(name));
  assert.equal(chosen.length, names.length);
  return countTokens(
    JSON.stringify(chosen.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }))),
  );
}

function assertHolds(text: string, values: (string | undefined)[]): void {
  assert.deepEqual(
    values.filter((value) => value && !text.includes(value)),
    [],
  );
}
