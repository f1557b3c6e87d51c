import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { syntaxErrorsIn } from '../../../test/support/apex-syntax.ts';
import { reins } from '../../../test/support/cli.ts';
import { startMockModel } from '../../../test/support/mock-model.ts';
import { useServer } from '../../../test/support/server.ts';
import { modelsFromEnvironment } from '../../agent/model-settings.ts';
import { generate } from './generate.ts';

const model = await startMockModel();
afterAll(() => model.close());
beforeEach(() => void model.requests.splice(0));
const site = useServer({
  definitions: '{ tool: taken, kind: soql-template, description: Cases., query: SELECT Id FROM Case }',
});

const run = async (brief, env) =>
  generate(brief, {
    store: site.reins.store,
    org: (await site.reins.signIn()).org,
    models: modelsFromEnvironment(env),
  });
const derived = (brief) => run(brief, {});
function proposed(brief, ...answers) {
  model.script(...answers.map((answer) => (typeof answer === 'string' ? answer : JSON.stringify(answer))));
  return run(brief, model.env());
}
const csv = (text) => ({
  name: 'sample.csv',
  size: Buffer.byteLength(text),
  async *chunks() {
    yield Buffer.from(text);
  },
});

describe('with no model', () => {
  test("a query's example values become described placeholders, and what defines it stays", async () => {
    const query = `SELECT Id FROM Opportunity WHERE StageName IN ('a)', 'b') AND Amount>=10 AND Amount >= 20
      AND Name LIKE 'Ren%' AND Name LIKE '%x_y%' AND IsClosed = false AND Type != 'Old' AND OwnerId = :user.id AND AccountId = :who`;
    const { definition, errors, model } = await derived({ kind: 'soql-template', query });
    expect([errors, model]).toEqual([[], undefined]);
    expect(
      definition.query,
    ).toBe(`SELECT Id FROM Opportunity WHERE StageName IN :stage_name AND Amount>= :min_amount AND Amount >= :min_amount_2
      AND Name LIKE :name AND Name LIKE '%x_y%' AND IsClosed = false AND Type != 'Old' AND OwnerId = :user.id AND AccountId = :who`);
    expect(definition.inputs).toMatchObject({
      min_amount: { description: 'Amount is at least this' },
      name: { match: 'starts' },
      who: { description: expect.stringContaining('Account') },
    });
  });

  test.each([
    [{ kind: 'soql-template', description: 'Open cases' }, /takes a model/],
    [{ kind: 'soql-template', query: 'SELECT Subjct FROM Case' }, /no field Subjct/],
    [{ kind: 'apex-class', description: 'Send it' }, /takes a model/],
    [{ kind: 'apex-class', description: 'Send it', class: 'Select' }, /reserved/],
    [{ kind: 'file-mapping', file: csv('Last name,Email\nVale,v@example.com\n') }, /which object/],
  ])('nothing is guessed from %j', async (brief, message) => {
    await expect(derived(brief)).rejects.toThrow(message);
  });

  test('headers give the object, the mapping and the match key', async () => {
    const file = csv('Fair list\n\nLAST NAME;E-mail;Birthdate;Account name;Badge\nVale;v@example.com;;Acme;1\n');
    expect(await derived({ kind: 'file-mapping', file })).toMatchObject({
      definition: {
        object: 'Contact',
        operation: 'upsert',
        matchKey: 'Email',
        columns: { 'LAST NAME': 'LastName', 'E-mail': 'Email', Birthdate: 'Birthdate', 'Account name': 'Account.Name' },
      },
      unmapped: ['Badge'],
      errors: [],
    });
  });

  test('the command writes a tool that `check` passes and its skeleton, saves nothing, and overwrites nothing', async () => {
    const folder = join(site.home, 'generated');
    const args = ['generate', 'apex-class', '--class', 'BookVisit', '--description', 'Book a visit.', '--out', folder];
    const first = await reins(args, site.env);
    expect([first.code, first.stderr]).toEqual([0, expect.stringContaining('No model is configured')]);
    expect(syntaxErrorsIn(readFileSync(join(folder, 'BookVisit.cls'), 'utf8'))).toEqual([]);
    const { json } = await reins(['check', folder, '--json'], site.env);
    expect(json).toMatchObject({ errors: [], changes: [{ name: 'book_visit', outcome: 'created' }], drafts: [{}] });
    expect((await reins(args, site.env)).code).toBe(1);
  });
});

describe('with a model', () => {
  const cases = { tool: 'taken', description: 'List cases.', query: 'SELECT Id FROM Case WHERE Status = :status' };
  const inputs = { status: { description: 'The status to list' } };

  test("it is shown the org's fields, and told what the org makes of each answer", async () => {
    const proposal = await proposed(
      { kind: 'soql-template', description: 'Cases by status' },
      { objects: ['Case'] },
      { ...cases, inputs, query: cases.query.replace('Status', 'Staus') },
      cases,
      `Here it is:\n\`\`\`json\n${JSON.stringify({ ...cases, inputs })}\n\`\`\``,
    );
    expect(proposal).toMatchObject({ definition: { ...cases, inputs, tool: 'taken_2' }, model: 'anthropic:mock' });
    expect(proposal.repaired).toEqual([expect.stringContaining('Staus'), expect.stringContaining('no description')]);
    expect(model.requests[1].raw).toContain('Escalated');
    expect(model.requests[2].raw).toMatch(/no field Staus.*Did you mean Status/);
  });

  test('it gets three answers, and a faulty one is never shown', async () => {
    const asked = proposed(
      { kind: 'soql-template', query: cases.query },
      'Sorry.',
      {},
      { ...cases, tool: '?', inputs },
    );
    await expect(asked).rejects.toMatchObject({ problem: { code: 'no_sound_proposal' } });
    expect(model.requests).toHaveLength(3);
  });

  test("it is sent only three of a sample's rows, and may invent no column", async () => {
    const file = csv(`Sobrenome,Mail\n${[1, 2, 3, 4, 5].map((row) => `Row${row},r${row}@example.com\n`).join('')}`);
    const answer = { tool: 'people', description: 'Add people.', object: 'Contact', operation: 'insert' };
    const proposal = await proposed(
      { kind: 'file-mapping', object: 'Contact', file },
      { ...answer, columns: { Surname: 'LastName' } },
      { ...answer, columns: { Sobrenome: 'LastName' } },
    );
    expect(proposal).toMatchObject({ rowsSent: 3, unmapped: ['Mail'], repaired: ['The file has no column Surname.'] });
    expect(model.requests[1].raw.match(/Row\d/g)).toEqual(['Row1', 'Row2', 'Row3']);
  });

  test('a skeleton is well-formed Apex whatever the descriptions hold, and takes no name in use', async () => {
    const description = "It's \\ a\n*/ ') } class {";
    const visit = {
      tool: 'book',
      description,
      class: 'BookVisits',
      inputs: [
        { name: 'accountId', type: 'Id', object: 'Account', required: true, description },
        { name: 'days', type: 'Date', list: true, description: 'When' },
      ],
    };
    const { apex, drafts, repaired } = await proposed(
      { kind: 'apex-class', description: 'Book visits', file: csv('Site,Hours\nPorto,2\n') },
      { ...visit, class: 'SendRenewalQuote' },
      { ...visit, inputs: [{ name: 'limit', type: 'Integer', description }] },
      visit,
    );
    expect([repaired.length, drafts.length]).toEqual([2, 1]);
    expect(syntaxErrorsIn(apex.files[0].text)).toEqual([]);
    expect(apex.files[0].text).toContain('public List<Date> days;');
    expect(Object.keys(apex.inputSchema.properties)).toEqual(['file', 'sheet', 'accountId', 'days']);
    expect(JSON.parse(apex.receives.inputs[0].fileData).tables[0].rows).toEqual([{ line: 2, cells: ['Porto', '2'] }]);
  });
});
