import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { reinsProcess } from '../support/cli.ts';
import { startMockModel } from '../support/mock-model.ts';
import { callOf, startWorkspace, type Workspace } from '../support/workspace.ts';
import { outsidePath } from './data.ts';

// The main job on Coral Cloud, Salesforce's own sample app, loaded as it is.

const DEFINITIONS = `
agent: resort
prompt: You look after the resort's experiences.
tools: [experiences_of_type, set_price]
---
tool: experiences_of_type
kind: soql-template
description: List the experiences of one type, with price and rating.
query: SELECT Id, Name, Price__c, Rating__c FROM Experience__c WHERE Type__c = :type ORDER BY Name
---
tool: set_price
kind: record-action
description: Set the price of one experience.
object: Experience__c
operation: update
fields:
  Price__c: { min: 0 }
`;
const type = "Family & Kids' Activities";
const NEW_PRICE = 123;

let space: Workspace;
let experience;

beforeAll(async () => {
  space = await startWorkspace(DEFINITIONS, outsidePath('apps/coral-cloud'));
  const all = await space.query('SELECT Id, Name, Type__c, Price__c FROM Experience__c ORDER BY Name');
  experience = all.find(({ Type__c }) => Type__c === type);
});
beforeEach(() => space.org.reset());
afterAll(() => space.close());

const run = async (...args: string[]) => (await reinsProcess([...args, '--json'], space.env('admin'))).json;

/** The id as a model would find it: at the start of the row that has the name. */
const idIn = (result: string) =>
  result
    .split('\n')
    .find((row) => row.includes(experience.Name))
    ?.split('\t')[0];

async function checkCardAndApprove(id: string) {
  expect((await run('calls', id)).card.changes).toMatchObject([
    { name: experience.Name, fields: [{ field: 'Price__c', old: experience.Price__c, new: NEW_PRICE }] },
  ]);
  expect(space.org.ledger()).toEqual([]);
  expect((await run('approve', id)).status).toBe('succeeded');
  expect(await space.query(`SELECT Price__c FROM Experience__c WHERE Id = '${experience.Id}'`)).toMatchObject([
    { Price__c: NEW_PRICE },
  ]);
}

test('through the official MCP client', async () => {
  const client = await space.mcp(['resort'], 'admin');
  const call = async (name: string, args: object) => callOf(await client.callTool({ name, arguments: args }));
  const { tools } = await client.listTools();
  expect(tools.find(({ name }) => name === 'experiences_of_type').inputSchema.properties.type.enum).toContain(type);

  const read = await call('experiences_of_type', { type });
  const held = await call('set_price', { id: idIn(read.text), Price__c: NEW_PRICE });
  await checkCardAndApprove(held.id);
  expect((await call('check_call', { id: held.id })).text).toContain('succeeded');
  expect(space.org.ledger()).toHaveLength(1);
});

test('through chat, which a new process resumes after the approval', async () => {
  const model = await startMockModel();
  onTestFinished(() => model.close());
  const chat = async (...args: string[]) =>
    (await reinsProcess(['chat', 'resort', ...args, '--json'], { ...space.env('admin'), ...model.env() })).json;
  model.script(
    { calls: [{ name: 'experiences_of_type', args: { type } }] },
    ({ results }) => ({ calls: [{ name: 'set_price', args: { id: idIn(results.at(-1).text), Price__c: NEW_PRICE } }] }),
    'The price is changed.',
  );

  const paused = await chat('-m', `Make ${experience.Name} cost ${NEW_PRICE}.`);
  expect(paused).toMatchObject({ status: 'paused', waiting: [{ tool: 'set_price' }] });
  await checkCardAndApprove(paused.waiting[0].id);
  expect(await chat('--conversation', paused.conversationId)).toMatchObject({ text: 'The price is changed.' });
  expect(model.requests.at(-1).results.at(-1).text).toContain('succeeded');
  expect(space.org.ledger()).toHaveLength(1);
  expect(await run('audit', 'verify')).toMatchObject({ intact: true });
});
