import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { startPracticeOrg } from '../../practice-org/index.ts';
import { caseSchema } from '../../src/app/cases/case.ts';
import { parseXml } from '../../src/salesforce/metadata/xml.ts';
import { reins } from '../support/cli.ts';
import { outsidePath } from './data.ts';

const project = outsidePath('apps/coral-cloud');
const org = await startPracticeOrg({ project });
const folder = mkdtempSync(join(tmpdir(), 'reins-'));
const out = join(folder, 'imported');
const env = { REINS_HOME: join(folder, 'home'), REINS_ORG_URL: org.url, REINS_ORG_TOKEN: org.users.admin.token };
const { json: report } = await reins(['import', '--project', project, '--out', out, '--apply', '--json'], env);
const read = (path) => readFileSync(join(out, path), 'utf8');

afterAll(async () => {
  await org.close();
  rmSync(folder, { recursive: true });
});

function functionsIn(root) {
  const files = readdirSync(root, { recursive: true }).filter((path) => path.endsWith('.genAiFunction-meta.xml'));
  const bundles = files.map((path) => {
    const schema = (side) => JSON.parse(readFileSync(join(root, dirname(path), side, 'schema.json'), 'utf8'));
    const xml = parseXml(readFileSync(join(root, path), 'utf8')).GenAiFunction;
    return [basename(path), { xml, input: schema('input'), output: schema('output') }];
  });
  return Object.fromEntries(bundles);
}

test("Coral Cloud's functions and agents import, and check out against its org", () => {
  expect(report.tools).toHaveLength(11);
  expect(report.agents.toSorted()).toEqual(['Coral_Cloud_Agent', 'Coral_Cloud_Employee_Agent']);
  expect(report.applied).toMatchObject({ errors: [], drafts: [], checkedInOrg: true });
});

test('what only a verified customer could do is not assigned', () => {
  const { tools, prompt } = parse(read('agents/Coral_Cloud_Agent.yaml'));
  expect(tools).toEqual([
    'Check_Weather',
    'Get_Experience_Details',
    'Get_Sessions',
    'List_Experience_Types',
    'List_Experiences_from_Type',
  ]);
  expect(prompt).toContain('## Verified Customer Support');
  const guards = report.remarks.filter(({ type }) => type === 'guard').map(({ reason }) => reason);
  for (const tool of ['Create_Booking', 'Generate_Personalized_Schedule_SA']) {
    expect(guards).toContainEqual(
      expect.stringMatching(`^${tool} is not assigned.*Is_Verified_Customer.*Verified_Customer_Id`),
    );
  }
});

test('its thirteen agent tests become cases, which wait for a model', async () => {
  const { json } = await reins(['test', out, '--project', project, '--json'], {});
  expect(json).toMatchObject({ notRun: 13, failed: 0 });
  const cases = parseAllDocuments(read('tests/Employee_agent_tests.yaml')).map((each) => caseSchema.parse(each.toJS()));
  expect(cases).toHaveLength(13);
  expect(cases[9].steps[0].expect.includes).toEqual([
    'Get_Customer_From_Email_or_Membership_Number',
    'Issue_Resort_Credit',
  ]);
});

test('exporting again gives the same functions, except that Flows and Apex ask for confirmation', async () => {
  const again = join(folder, 'again');
  expect((await reins(['export', '--agentforce', again], { REINS_HOME: env.REINS_HOME })).code).toBe(0);
  const expected = functionsIn(project);
  for (const { xml } of Object.values(expected)) {
    if (xml.invocationTargetType !== 'generatePromptResponse') xml.isConfirmationRequired = 'true';
  }
  expect(Object.keys(expected)).toHaveLength(11);
  expect(functionsIn(again)).toEqual(expected);
});
