import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { reins } from '../../../test/support/cli.ts';
import { startMockModel } from '../../../test/support/mock-model.ts';
import { atNoonOf } from '../../app/cases/still-clock.ts';
import { parseXml } from '../../salesforce/metadata/xml.ts';

const AGENT = `agent: test
prompt: Today is {{today}}.
tools: [query_records, create_records, update_records]`;

const root = mkdtempSync(join(tmpdir(), 'reins-'));
afterAll(() => rmSync(root, { recursive: true }));

function folderWith(cases) {
  const folder = mkdtempSync(join(root, 'suite-'));
  mkdirSync(join(folder, 'tests'));
  writeFileSync(join(folder, 'agent.yaml'), AGENT);
  writeFileSync(join(folder, 'tests/cases.yaml'), cases);
  return folder;
}
const caseOf = (name, steps, more = '') => `case: ${name}\nagent: test\nsteps: [${steps}]\n${more}\n`;
const run = async (folder, args = [], env = {}) => (await reins(['test', folder, '--json', ...args], env)).json;

test("the demo's cases pass, those with a message are not run, and the user's home and org are left alone", async () => {
  const home = join(root, 'home');
  const env = {
    REINS_HOME: home,
    REINS_ORG_URL: 'not an address',
    REINS_ORG_TOKEN: 'x',
    REINS_DATABASE_URL: 'neither',
  };
  expect(await run('demo', [], env)).toMatchObject({ ok: true, passed: 11, failed: 0, notRun: 2 });
  expect(existsSync(home)).toBe(false);
});

test.each([
  ['case: a\nagent: test\nsteps:\n  - call: x\n    expect:\n      stauts: pending', /cases.yaml:6: .*\n.*status\?/],
  ['case: a\nagent: test\nsteps:\n  - cal: x', /cases.yaml:4: .*\n.*Did you mean call\?/],
  ['cse: a\nagent: test\nsteps: [{ call: x }]', /cases.yaml:1: "cse" is not a known key/],
  ['case: a\nagent: test\nsteps:\n  - call: x\n    expect: { text: {} }', /cases.yaml:3: This case asserts nothing/],
  [caseOf('a', '{ call: x, args: { id: $nobody }, expect: { status: pending } }'), /cases.yaml:3: \$nobody stands for/],
  [caseOf('a', '{ query: q, expect: { count: 0 } }', '---').repeat(2), /cases.yaml:5: An earlier case/],
  ['case: [', /cases.yaml:1: This is not valid YAML/],
])('a mistake is named with its file and line: %#', async (cases, message) => {
  expect((await run(folderWith(cases))).error.message).toMatch(message);
});

test('every kind of expectation can fail, each case has fresh data, and JUnit says the same', async () => {
  const create = 'call: create_records, args: { object: Account, records: [{ Name: "<New> & Co" }] }';
  const query = `query: "SELECT Name FROM Account WHERE Name LIKE '<New>%'"`;
  const cases = {
    creates: `{ ${create} }, { approve: admin }, { ${query}, expect: { count: 1 } }`,
    count: `{ ${query}, expect: { count: 1 } }`,
    rows: `{ ${create} }, { approve: admin }, { ${query}, expect: { rows: [{ Name: Other }] } }`,
    status: `{ ${create}, expect: { status: succeeded } }`,
    card: `{ ${create}, expect: { card: { excludes: "<new>" } } }`,
    unforeseen: '{ call: query_records, expect: { text: { excludes: secret } } }',
    misspelt: '{ call: query_record, expect: { status: refused } }',
    spoken: '{ message: Hi, expect: { tools: [] } }',
  };
  const folder = folderWith(
    Object.entries(cases)
      .map(([name, steps]) => caseOf(name, steps))
      .join('---\n'),
  );
  const junit = join(folder, 'out/junit.xml');
  const { code, stdout } = await reins(['test', join(folder, 'tests/cases.yaml'), '--junit', junit], {});
  expect(code).toBe(1);
  expect(stdout).toContain('1 passed, 6 failed, 1 not run');
  expect(stdout).toContain('cases.yaml:8: Expected 1 record(s), but the query finds 0.');
  const { testcase } = parseXml(readFileSync(junit, 'utf8')).testsuites.testsuite;
  expect(testcase.map((each) => Object.keys(each).join())).toEqual(['', ...Array(6).fill('failure'), 'skipped']);
  expect(testcase[2].failure).toContain('<New> & Co');
  expect((await run(folder, ['--only', 'spoken'])).ok).toBe(false);
});

describe('with a model', () => {
  const SOQL = "SELECT Id, CloseDate, LastModifiedDate FROM Opportunity WHERE Name LIKE 'Café Aurora: 3%'";
  const CASE = `case: postpones
agent: test
records: { deal: { seed: aurora_deal } }
steps:
  - message: Postpone the deal by a week.
    expect:
      tools: [query_records, { tool: update_records, args: { records: [{ Id: $deal, CloseDate: $today+10 }] } }]
  - approve: admin
    expect: { reply: { contains: Done, judge: Confirms the change } }`;
  let model;
  beforeAll(async () => {
    model = await startMockModel();
  });
  afterAll(() => model.close());

  function scriptRun(met) {
    const update = ({ raw }) => {
      const [Id] = /006\w{12}/.exec(raw);
      const CloseDate = new Date(Date.now() + 10 * 86_400_000).toISOString().slice(0, 10);
      return { calls: [{ name: 'update_records', args: { object: 'Opportunity', records: [{ Id, CloseDate }] } }] };
    };
    const verdict = { calls: [{ name: 'verdict', args: { met, reason: 'So I find.' } }] };
    model.script({ calls: [{ name: 'query_records', args: { soql: SOQL } }] }, update, 'Done.', verdict);
  }

  test('it reports the pass rate, tokens and cost, and the verdict is the judge’s', async () => {
    scriptRun(true);
    scriptRun(false);
    const env = { ...model.env(), REINS_MODEL_PRICE: '1000,1000' };
    const [result] = (await run(folderWith(CASE), ['--runs', '2'], env)).cases;
    expect(result).toMatchObject({ status: 'failed', runs: 2, passes: 1, inputTokens: 800, outputTokens: 80 });
    expect(result.cost).toBeCloseTo(0.88);
    expect(result.failures).toMatchObject([{ line: 9, message: expect.stringContaining('So I find.') }]);
  });

  test('a recording replays on another day, until the prompt, a tool or a result changes', async () => {
    const folder = folderWith(CASE);
    scriptRun(true);
    const recorded = await atNoonOf('2025-03-28', () => run(folder, ['--record', '--runs', '1'], model.env('openai')));
    expect(recorded.cases).toMatchObject([{ status: 'passed', recorded: true }]);
    expect((await run(folder)).cases).toMatchObject([{ status: 'passed', answeredBy: 'recording' }]);

    const edited = async (file, text) => {
      writeFileSync(join(folder, file), text);
      const [{ status, failures }] = (await run(folder)).cases;
      return `${status} ${failures[0]?.message}`;
    };
    expect(await edited('agent.yaml', AGENT.replace('Today', 'Now'))).toMatch(/^out-of-date .*the prompt/);
    expect(await edited('agent.yaml', AGENT.replace('create_records, ', ''))).toMatch(/^out-of-date .*the tools/);
    writeFileSync(join(folder, 'agent.yaml'), AGENT);
    const twin =
      'twin: { create: Opportunity, fields: { Name: "Café Aurora: 3", StageName: Prospecting, CloseDate: $today } }';
    expect(await edited('tests/cases.yaml', CASE.replace('{ deal:', `{ ${twin}, deal:`))).toMatch(
      /^out-of-date .*result/,
    );
  });
});
