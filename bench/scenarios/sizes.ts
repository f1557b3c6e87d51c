import assert from 'node:assert/strict';
import { alternate, load, pluck, type Work } from '../frame/measure.ts';
import type { Row } from '../frame/row.ts';
import type { Bench, Scenario } from '../frame/scenario.ts';
import { caseAgent, startModel } from '../stage/chat.ts';
import type { StdioClient } from '../stage/mcp-client.ts';
import { casesQuery, Org } from '../stage/org.ts';
import { communityServer, queryCases } from '../stage/peers.ts';
import { agent, Home } from '../stage/reins.ts';

/** Large inputs beside small ones. Time should grow no faster than the input does. */
export const sizes: Scenario = {
  name: 'sizes',
  async run(bench) {
    const org = await Org.mock(bench);
    const reins = await (
      await Home.create(bench, org, [agent(['query_records', 'describe_object', 'get_record'])])
    ).mcp();
    return [
      ...(await byRows(bench, org, reins)),
      ...(await byFields(bench, org, reins)),
      ...(await byTools(bench, org)),
      await byTurns(bench, org),
    ];
  },
};

async function compare(bench: Bench, work: string, ours: Work, name: string, other: Work): Promise<Row> {
  const both = { ours, other };
  await alternate({ rounds: 1 }, both, (each) => load(each, { ms: 300 }));
  const samples = await alternate(bench, both, (each) => load(each, { ms: 100 }));
  const peer = { name, figure: pluck(samples.other, 'medianMs') };
  return { work, unit: 'ms', reins: pluck(samples.ours, 'medianMs'), peer };
}

async function byRows(bench: Bench, org: Org, reins: StdioClient): Promise<Row[]> {
  const known = await org.query('SELECT Subject, Priority, AccountId FROM Case');
  const copies = Array.from({ length: 2000 }, (_, at) => ({
    ...known[at % known.length],
    attributes: { type: 'Case' },
  }));
  await org.insert('Case', copies);
  const peer = await communityServer(bench, 'answerai', org);
  const rows: Row[] = [];
  for (const [count, work] of [
    [1, 'A query of 1 row'],
    [2000, 'A query of 2,000 rows, read to the last page'],
  ] as const) {
    const soql = casesQuery(count);
    const last = String((await org.query(soql)).at(-1)?.CaseNumber);
    const everyPage = async (cursor?: string): Promise<void> => {
      const page = await reins.call('query_records', { soql, cursor });
      const next = page.match(/cursor "(\w+)"/)?.[1];
      return next ? everyPage(next) : assert.ok(page.includes(last));
    };
    const atOnce: Work = async () => assert.ok((await queryCases(peer, count)).includes(last));
    rows.push(await compare(bench, work, everyPage, 'answerai, in one piece', atOnce));
  }
  return rows;
}

async function byFields(bench: Bench, org: Org, reins: StdioClient): Promise<Row[]> {
  const describe =
    (object: string): Work =>
    async () =>
      assert.match(await reins.call('describe_object', { object }), /Detail_9__c/);
  const get = async (object: string): Promise<Work> => {
    await org.insert(object, [{ Name: 'Sample' }]);
    const id = (await org.query(`SELECT Id FROM ${object}`))[0]?.Id;
    return async () => assert.match(await reins.call('get_record', { id }), /Sample/);
  };
  return [
    await compare(bench, 'A describe of 800 fields', describe('Wide__c'), 'of 10', describe('Narrow__c')),
    await compare(bench, 'One record of 800 fields', await get('Wide__c'), 'of 10', await get('Narrow__c')),
  ];
}

async function byTools(bench: Bench, org: Org): Promise<Row[]> {
  const model = await startModel(bench, org, { toolSteps: 1 });
  const among = async (count: number): Promise<{ list: Work; turn: Work }> => {
    const home = await Home.create(bench, org, caseAgent(count), model);
    const [client, server] = [await home.mcp(), await home.serve()];
    return { list: async () => assert.ok((await client.tools()).length >= 5), turn: () => server.chat() };
  };
  const [many, few] = [await among(1000), await among(5)];
  return [
    await compare(bench, '`tools/list` with 1,000 tools assigned', many.list, 'with 5', few.list),
    await compare(bench, 'A chat turn with 1,000 tools assigned', many.turn, 'with 5', few.turn),
  ];
}

async function byTurns(bench: Bench, org: Org): Promise<Row> {
  const model = await startModel(bench, org, { toolSteps: 1 });
  const server = await (await Home.create(bench, org, caseAgent(5), model)).serve();
  const { id: long } = await server.chat();
  await load(() => server.chat(long), { times: 198 });
  const samples = await alternate({ rounds: bench.rounds * 2 }, { long, short: undefined }, async (known) => {
    const id = known ?? (await server.chat()).id;
    return load(() => server.chat(id), { times: 1 });
  });
  return {
    work: 'A chat turn from the 200th on, with all before it in the request',
    unit: 'ms',
    reins: pluck(samples.long, 'medianMs'),
    peer: { name: 'the 2nd', figure: pluck(samples.short, 'medianMs') },
  };
}
