import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { reins } from '../../../test/support/cli.ts';
import { metadata, writeProject } from '../../../test/support/dx-project.ts';
import { newHome } from '../../../test/support/home.ts';
import { startMockModel } from '../../../test/support/mock-model.ts';
import { startWorkspace } from '../../../test/support/workspace.ts';
import { parseXml } from '../../salesforce/metadata/xml.ts';
import { caseSchema } from '../cases/case.ts';

const xml = (root, content) => metadata(content).replace(/(<\/?)Metadata/g, `$1${root}`);
const text = { title: 'Text', 'lightning:type': 'lightning__textType' };
const schema = (properties, required) => ({
  ...(required && { required }),
  unevaluatedProperties: false,
  properties,
  'lightning:type': 'lightning__objectType',
});
const INPUT = schema({ caseId: { ...text, description: 'The case', 'lightning:isPII': true } }, ['caseId']);
const OUTPUT = schema({ message: { ...text, 'copilotAction:isUsedByPlanner': true } });

const functionXml = (more = {}) => ({
  description: 'Escalates <one> case & says so.',
  invocationTarget: 'Escalate_Case',
  invocationTargetType: 'flow',
  isConfirmationRequired: 'true',
  isIncludeInProgressIndicator: 'true',
  mappingAttributes: { label: 'caseId', name: 'input_caseId', parameterName: 'caseId', parameterType: 'input' },
  masterLabel: 'Escalate',
  progressIndicatorMessage: 'Escalating…',
  ...more,
});

const bundle = (name, more = {}, { input = INPUT, output = OUTPUT } = {}) => ({
  [`app/genAiFunctions/${name}/${name}.genAiFunction-meta.xml`]: xml('GenAiFunction', functionXml(more)),
  [`app/genAiFunctions/${name}/input/schema.json`]: JSON.stringify(input),
  [`app/genAiFunctions/${name}/output/schema.json`]: JSON.stringify(output),
});

const topic = (name, functions, instructions = ['Be brief.']) => ({
  [`app/genAiPlugins/${name}.genAiPlugin-meta.xml`]: xml('GenAiPlugin', {
    scope: `Only ${name}.`,
    genAiFunctions: functions.map((functionName) => ({ functionName })),
    genAiPluginInstructions: instructions.map((description) => ({ description })),
  }),
});

const planner = (more = {}, topics = ['Cases']) => ({
  'app/genAiPlannerBundles/Desk/Desk.genAiPlannerBundle': xml('GenAiPlannerBundle', {
    description: 'Runs the desk.',
    genAiPlugins: topics.map((genAiPluginName) => ({ genAiPluginName })),
    ...more,
  }),
});

const DESK = { ...bundle('Escalate'), ...topic('Cases', ['Escalate']), ...planner() };

async function imported(files, env = {}, ...flags) {
  const project = writeProject(files);
  const out = join(project, 'out');
  const run = (...more) => reins(['import', '--project', project, '--out', out, '--json', ...flags, ...more], env);
  const result = await run();
  const read = (path) => parse(readFileSync(join(out, `${path}.yaml`), 'utf8'));
  const said = (type) =>
    result.json.remarks
      .filter((each) => each.type === type)
      .map(({ reason }) => reason)
      .join('\n');
  return { project, out, result, run, read, said };
}

describe('import', () => {
  test('makes tools and agents with no org, and lists the rest', async () => {
    const { read, said } = await imported({
      ...DESK,
      ...bundle('Get_Record', { invocationTargetType: 'generatePromptResponse', description: 'x'.repeat(2000) }),
      ...bundle('Rates', { invocationTargetType: 'externalService' }),
      ...topic('Cases', ['escalate', 'Rates', 'EmployeeCopilot__QueryRecords', 'Gone'], ['Say {{{record.Secret}}}.']),
      ...topic('Spare', []),
    });
    const { agentforce, ...tool } = read('tools/Escalate');
    expect(tool).toEqual({
      tool: 'Escalate',
      kind: 'flow',
      description: 'Escalates <one> case & says so.',
      flow: 'Escalate_Case',
      inputs: { caseId: { description: 'The case', required: true } },
      otherInputs: 'hidden',
    });
    expect(read('tools/Get_Record_2')).toMatchObject({ category: 'action', agentforce: { name: 'Get_Record' } });
    expect(read('agents/Desk')).toEqual({
      agent: 'Desk',
      prompt: 'Runs the desk.\n\n## Cases\nOnly Cases.\n- Say { { {record.Secret}}}.',
      tools: ['Escalate', 'query_records'],
    });
    expect(said('omitted')).toMatch(/externalService.*Gone, which is not in the project.*No planner/s);
    expect(said('changed')).toMatch(/caseId: marked as personal data.*cut to 1024/s);
  });

  const rule = (targetName) => ({ ruleExpressionAssignments: { ruleExpressionName: 'Verified', targetName } });
  const mapping = (attributeName, mappingType, more) => ({
    attributeMappings: { attributeName, mappingType, ...more },
  });
  const variable = { mappingTargetName: 'Verified_Id' };

  test.each([
    ['a rule on its topic', planner(rule('cases')), 'the rule Verified'],
    ['a rule on itself', planner(rule('Cases.Escalate')), 'the rule Verified'],
    ['a rule on something unknown', planner(rule('Cases_179x')), 'cannot tell what the rule'],
    ['an input from a variable', planner(mapping('Cases.Escalate.input_caseId', 'Variable', variable)), 'Verified_Id'],
    ['an unknown attribute', planner(mapping('Escalate.other', 'Constant', { constantValue: 'x' })), 'input other'],
    ['a mapping of something unknown', planner(mapping('A.B.c', 'Variable', variable)), 'cannot tell what the mapping'],
    [
      'a constant that reads as a binding',
      planner(mapping('Escalate.caseId', 'Constant', { constantValue: ':user.id' })),
      'a constant',
    ],
    [
      'an output that the model never saw',
      bundle('Escalate', {}, { output: schema({ key: { ...text, 'copilotAction:isUsedByPlanner': false } }) }),
      'key was kept from the model',
    ],
  ])('does not assign a function with %s', async (_, files, reason) => {
    const { read, said, out } = await imported({ ...DESK, ...files });
    expect(read('agents/Desk').tools).toEqual([]);
    expect(said('guard')).toContain(reason);
    expect(readFileSync(join(out, 'agents/Desk.yaml'), 'utf8')).toContain(reason);
  });

  test('assigns a function that another topic leaves open', async () => {
    const { read } = await imported({
      ...DESK,
      ...topic('Open', ['Escalate']),
      ...planner(rule('Cases'), ['Cases', 'Open']),
    });
    expect(read('agents/Desk').tools).toEqual(['Escalate']);
  });

  test.each([
    ['ContextVariable', { mappingTargetName: 'currentRecordId' }, ':record.id'],
    ['Constant', { constantValue: '007' }, '007'],
  ])('fixes an input that a %s gave, in a tool of its own', async (type, more, value) => {
    const { read } = await imported({ ...DESK, ...planner(mapping('Cases.Escalate.input_caseId', type, more)) });
    expect(read('agents/Desk').tools).toEqual(['Escalate_bound']);
    expect(read('tools/Escalate_bound').inputs).toEqual({ caseId: { value } });
  });

  test("reads a planner's local topics and actions, with their guards", async () => {
    const local = (name) => functionXml({ fullName: `${name}_1`, localDeveloperName: name });
    const { read } = await imported({
      ...planner(
        {
          localTopicLinks: { genAiPluginName: 'Own_1' },
          localTopics: { fullName: 'Own_1', localDeveloperName: 'Own', localActions: [local('Open'), local('Shut')] },
          ...rule('Own_1.Shut_1'),
        },
        [],
      ),
      'app/genAiPlannerBundles/Desk/localActions/Own_1/Open_1/input/schema.json': JSON.stringify(INPUT),
    });
    expect(read('agents/Desk').tools).toEqual(['Open']);
    expect(Object.keys(read('tools/Open').inputs)).toEqual(['caseId']);
  });

  test('turns agent tests, in XML or YAML, into cases', async () => {
    const testCase = (utterance, actions, inputs = {}) => ({
      inputs: { utterance, ...inputs },
      expectation: [{ name: 'action_sequence_match', expectedValue: actions }, { name: 'coherence' }],
    });
    const { out, said } = await imported({
      ...DESK,
      'app/Checks.aiEvaluationDefinition-meta.xml': xml('AiEvaluationDefinition', {
        subjectName: 'Desk',
        testCase: [
          testCase('Pay $5 or $more', '[]'),
          testCase('Escalate', "['Escalate']"),
          testCase('Refund', "['Refund']"),
          testCase('Mine', '[]', { contextVariable: { variableName: 'Id' } }),
        ],
      }),
      'specs/desk.yaml': 'subjectName: Desk\ntestCases: [{ utterance: Hi, expectedOutcome: A greeting }]',
    });
    const steps = (name) =>
      parseAllDocuments(readFileSync(join(out, 'tests', name), 'utf8')).flatMap(
        (each) => caseSchema.parse(each.toJS()).steps,
      );
    expect(steps('Checks.yaml')).toMatchObject([
      { message: 'Pay $5 or $$more', expect: { tools: [] } },
      { message: 'Escalate', expect: { includes: ['Escalate'] } },
    ]);
    expect(steps('desk.yaml')).toMatchObject([{ expect: { reply: { judge: expect.stringContaining('A greeting') } } }]);
    expect(said('omitted')).toMatch(/coherence.*Case 3 expects Refund.*Case 4 starts from variables/s);
  });

  const TOPIC = 'app/genAiPlugins/Cases.genAiPlugin-meta.xml';
  const SCHEMA = 'app/genAiFunctions/Escalate/input/schema.json';
  const aliases = [...'abcdefgh'].map(
    (key, at, keys) => `${key}: &${key} [${Array(9).fill(at ? `*${keys[at - 1]}` : 'x')}]`,
  );

  test.each([
    [TOPIC, '<GenAiPlugin><scope></GenAiPlugin>', 'malformed XML at line 1'],
    [TOPIC, '', 'malformed XML'],
    [TOPIC, '<Flow/>', 'root element'],
    [TOPIC, '<!DOCTYPE a [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><GenAiPlugin>&b;</GenAiPlugin>', 'entities'],
    [TOPIC, `<GenAiPlugin>${'<a>'.repeat(20_000)}${'</a>'.repeat(20_000)}</GenAiPlugin>`, 'nested'],
    [TOPIC, xml('GenAiPlugin', { localActions: functionXml({ fullName: '../../..' }) }), 'not an API name'],
    [SCHEMA, '{"properties": ', 'JSON'],
    [SCHEMA, '{"required": "caseId"}', 'required'],
    [SCHEMA, `{"a":${'['.repeat(5000)}${']'.repeat(5000)}}`, 'nested'],
    ['specs/a.yaml', 'testCases: [', 'not valid YAML'],
    ['specs/a.yaml', aliases.join('\n'), 'aliases'],
    ['sfdx-project.json', '{"packageDirectories":[{"path":"..\\\\other"}]}', 'leaves the project'],
    ['app/more/cases.genAiPlugin', xml('GenAiPlugin', { scope: 'x' }), 'also defined'],
  ])('refuses a bad %s and writes nothing (%#)', async (file, content, cause) => {
    const { result, out } = await imported({ ...DESK, [file]: content });
    expect(result.code).toBe(1);
    expect(result.json.error.message).toContain(file);
    expect(result.json.error.message).toContain(cause);
    expect(existsSync(out)).toBe(false);
  });

  test('follows links inside the project, and none that leave it or the folder', async () => {
    const { project, out, run } = await imported(DESK, {}, '--force');
    const elsewhere = writeProject({});
    symlinkSync('..', join(project, 'app/genAiPlugins/loop'));
    expect((await run()).json.tools).toEqual(['Escalate']);

    mkdirSync(join(out, 'second'));
    symlinkSync(elsewhere, join(out, 'second/tools'));
    expect((await run('--out', join(out, 'second'))).json.error.message).toMatch(/tools is a link/);
    expect(readdirSync(join(out, 'second'))).toEqual(['tools']);

    symlinkSync(elsewhere, join(project, 'app/away'));
    expect((await run()).json.error.message).toMatch(/app\/away is refused: it is a link that leaves the project/);
  });

  test('replaces an edited file only when forced', async () => {
    const { out, run, read } = await imported(DESK);
    expect((await run()).code).toBe(0);
    writeFileSync(join(out, 'agents/Desk.yaml'), 'agent: Mine');
    expect((await run()).json.error.code).toBe('would_overwrite');
    expect(read('agents/Desk').agent).toBe('Mine');
    await run('--force');
    expect(read('agents/Desk').agent).toBe('Desk');
  });
});

describe('with an org', async () => {
  const workspace = await startWorkspace(`
tool: send-quote
kind: apex-class
description: Send a quote.
class: SendRenewalQuote
inputs: { opportunityId: { object: Opportunity, description: The renewal }, callId: { value: ":call.id" } }
---
{ tool: escalate_this, kind: flow, description: Escalate., flow: Escalate_Case, inputs: { caseId: { value: ":record.id" } } }
---
{ tool: summary, kind: flow, description: Sum up., flow: Account_Summary, category: read }
---
{ tool: later, kind: flow, description: Not deployed., flow: Later }
---
{ tool: names, kind: soql-template, description: Names., query: SELECT Name FROM Account }
---
{ agent: sales, prompt: "Sell.\\n\\nBe <kind>.", tools: [send-quote, escalate_this, summary, names, get_record], recipients: context }
---
{ agent: narrow, tools: [summary, send-quote], access: { Account: { operations: [read] } }, beyondAccess: [summary] }
`);
  afterAll(() => workspace.close());
  const newEnv = async (name) => ({
    ...workspace.env('admin'),
    REINS_HOME: await newHome(join(workspace.folder, name)),
  });

  async function exported(env, folder, directory = 'force-app') {
    const { json } = await reins(['export', '--agentforce', folder, '--json'], env);
    const file = (path) => readFileSync(join(folder, directory, 'main/default', path), 'utf8');
    return {
      json,
      about: (name) =>
        json.remarks
          .filter(({ about }) => about === name)
          .map(({ reason }) => reason)
          .join('\n'),
      topic: (name) => parseXml(file(`genAiPlugins/${name}.genAiPlugin-meta.xml`)).GenAiPlugin,
      bundle: (name) => ({
        xml: parseXml(file(`genAiFunctions/${name}/${name}.genAiFunction-meta.xml`)).GenAiFunction,
        input: JSON.parse(file(`genAiFunctions/${name}/input/schema.json`)),
        output: JSON.parse(file(`genAiFunctions/${name}/output/schema.json`)),
      }),
    };
  }

  test('an applied import is held for approval, and exports as it came with no org', async () => {
    const env = await newEnv('round');
    const long = `Long_${'n'.repeat(70)}`;
    const more = { description: `${'word '.repeat(300)}end` };
    const { result, run } = await imported({ ...DESK, ...bundle(long, more) }, env, '--apply');
    expect(result.json.applied).toMatchObject({ errors: [], drafts: [] });
    const [{ Id }] = await workspace.query('SELECT Id FROM Case LIMIT 1');
    const call = await reins(['call', 'Desk', 'Escalate', '--args', JSON.stringify({ caseId: Id }), '--json'], env);
    expect(call.json.status).toBe('pending');

    const again = await exported({ REINS_HOME: env.REINS_HOME }, join(workspace.folder, 'again'));
    expect(again.bundle('Escalate')).toEqual({ xml: functionXml(), input: INPUT, output: OUTPUT });
    expect(again.bundle(long).xml).toEqual(functionXml(more));

    writeFileSync(join(workspace.folder, 'mine.yaml'), 'agent: Desk');
    await reins(['apply', join(workspace.folder, 'mine.yaml')], env);
    expect((await run()).json.error).toMatchObject({
      code: 'version_conflict',
      message: expect.stringContaining('agent Desk'),
    });
  });

  test('an imported case runs through its approvals, and fails when an action is left out', async () => {
    const { out } = await imported({
      ...DESK,
      'specs/desk.yaml': `subjectName: Desk
testCases: [{ utterance: Escalate both, expectedActions: [Escalate, Escalate], expectedOutcome: Both are done }]`,
    });
    const model = await startMockModel();
    onTestFinished(() => model.close());
    const cases = await workspace.query('SELECT Id FROM Case WHERE IsClosed = false LIMIT 2');
    const [first, second] = cases.map(({ Id }) => ({ calls: [{ name: 'Escalate', args: { caseId: Id } }] }));
    const run = async () =>
      (await reins(['test', out, '--project', 'demo/org', '--runs', '1', '--json'], model.env())).json.cases;

    model.script(first, second, 'Done.', { calls: [{ name: 'verdict', args: { reason: 'Yes.', met: true } }] });
    expect(await run()).toMatchObject([{ status: 'passed' }]);
    model.script(first, 'Done.');
    expect(await run()).toMatchObject([
      { status: 'failed', failures: [{ message: expect.stringContaining('Escalate') }] },
    ]);
  });

  test('an input that the function did not offer stays out of reach', async () => {
    const env = await newEnv('unlisted');
    await imported({ ...DESK, ...bundle('Escalate', {}, { input: schema({}) }) }, env, '--apply');
    const { json } = await reins(['call', 'Desk', 'Escalate', '--args', '{"caseId":"x"}', '--json'], env);
    expect(json).toMatchObject({ status: 'refused', error: { code: 'invalid_arguments' } });
  });

  test.each([
    ['fixed', { caseId: { value: ':record.id' } }],
    ['hidden', { caseId: { hidden: true } }],
    ['no longer listed', {}],
  ])('an imported input that is %s afterwards keeps its function out of the topic', async (name, inputs) => {
    const env = await newEnv(name);
    const { out, read } = await imported(DESK);
    writeFileSync(join(out, 'tools/Escalate.yaml'), JSON.stringify({ ...read('tools/Escalate'), inputs }));
    await reins(['apply', out], env);
    const { topic, about } = await exported(env, join(out, 'again'));
    expect(topic('Desk')).not.toHaveProperty('genAiFunctions');
    expect(about('tool Escalate')).toMatch(/caseId is fixed.*in no topic/);
  });

  test('an export has what Salesforce requires, and says what stays behind', async () => {
    const folder = writeProject({});
    const { json, about, topic, bundle } = await exported(workspace.env('admin'), folder, 'app');
    expect(json.functions).toEqual(['escalate_this', 'send_quote', 'summary']);
    expect(json.functions.map((name) => bundle(name).xml.isConfirmationRequired)).toEqual(['true', 'true', 'false']);
    for (const { input, output } of json.functions.map(bundle)) {
      for (const [root, flag] of [
        [input, 'isUserInput'],
        [output, 'isDisplayable'],
      ]) {
        expect(root).toMatchObject({ unevaluatedProperties: false, 'lightning:type': 'lightning__objectType' });
        for (const property of Object.values(root.properties)) {
          expect(Object.keys(property)).toEqual(
            expect.arrayContaining(['title', 'lightning:type', `copilotAction:${flag}`]),
          );
        }
      }
      expect(Object.values(output.properties).some((each) => each['copilotAction:isUsedByPlanner'])).toBe(true);
    }
    expect(bundle('send_quote').input).toMatchObject({
      required: ['opportunityId'],
      properties: { opportunityId: { description: 'The renewal' } },
    });
    expect(bundle('send_quote').input.properties).not.toHaveProperty('callId');
    expect(topic('sales')).toMatchObject({
      pluginType: 'Topic',
      genAiFunctions: [{ functionName: 'send_quote' }, { functionName: 'summary' }],
      genAiPluginInstructions: [{ description: 'Sell.' }, { description: 'Be <kind>.' }],
    });
    expect(topic('narrow').genAiFunctions).toEqual({ functionName: 'summary' });
    expect(about('tool escalate_this')).toMatch(/caseId is fixed to ":record.id".*in no topic/);
    expect(about('tool send-quote')).toMatch(/opportunityId loses its limits.*callId is left out/s);
    expect(about('tool names')).toContain('runs in Reins');
    expect(about('tool later')).toContain('The org has no');
    expect(about('agent sales')).toMatch(
      /lacks: escalate_this, names, get_record.*audience \(admins only\), recipients/s,
    );

    writeFileSync(json.written[0], 'mine');
    expect((await exported(workspace.env('admin'), folder)).json.error.code).toBe('would_overwrite');
  });
});
