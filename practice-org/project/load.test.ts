import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { metadata, writeProject } from '../../test/support/dx-project.ts';
import { DATA } from '../../test/support/org-api.ts';
import { startPracticeOrg } from '../index.ts';
import { loadProject } from './load.ts';

const field = (object, name, content) => ({
  [`app/objects/${object}/fields/${name}.field-meta.xml`]: metadata({ label: name, ...content }),
});
const formula = (name, type, source) => field('Account', name, { type, scale: 2, formula: source });
const plan = (sobject, file, text) => ({
  'data/plan.json': JSON.stringify([{ sobject, files: [file] }]),
  [`data/${file}`]: text,
});
const load = (files) => loadProject(writeProject(files));

/** Serves the files, and gives a way to call the org. A body makes the call a POST. */
async function serve(files) {
  const org = await startPracticeOrg({ project: writeProject(files) });
  onTestFinished(() => org.close());
  const call = async (resource, body = undefined, user = 'admin') => {
    const headers = { authorization: `Bearer ${org.users[user].token}`, 'content-type': 'application/json' };
    return (
      await fetch(org.url + DATA + resource, { method: body ? 'POST' : 'GET', headers, body: JSON.stringify(body) })
    ).json();
  };
  return { org, call, query: (soql, user = 'admin') => call(`/query?q=${encodeURIComponent(soql)}`, undefined, user) };
}

test('the demo loads whole, once', async () => {
  const demo = await loadProject();
  expect(demo.skipped).toEqual([]);
  expect(demo.seeds.filter(({ object }) => object === 'Case').length).toBeGreaterThanOrEqual(60);
  expect(demo.actions.filter(({ standIn }) => !standIn)).toEqual([]);
  expect(await loadProject()).toBe(demo);
});

describe('refuses, naming the file and the cause,', () => {
  const FIELD = 'app/objects/Account/fields/X__c.field-meta.xml';
  const BOMB = '<!DOCTYPE a [<!ENTITY b "xx"><!ENTITY c "&b;&b;">]><a>&c;</a>';
  const contacts = (text) => plan('Contact', 'c.csv', text);

  test.each([
    ['malformed XML', { [FIELD]: '<a>\n<b></a>' }, `${FIELD}: malformed XML at line 2`],
    ['an entity bomb', { [FIELD]: BOMB }, `${FIELD}: it declares a document type`],
    ['endless nesting', { [FIELD]: '<a>'.repeat(5000) + '</a>'.repeat(5000) }, /X__c.field-meta.xml: .*nested/],
    [
      'a package outside the project',
      { 'sfdx-project.json': '{"packageDirectories":[{"path":".."}]}' },
      '..: this path leaves',
    ],
    [
      'data outside the project',
      { 'data/plan.json': '[{"sobject":"Lead","files":["../../x.json"]}]' },
      '../x.json: this path leaves',
    ],
    ['a misspelt setting', { 'practice-org.json': '{"user":{}}' }, /^practice-org.json: .*"user"/],
    [
      'an unknown permission set',
      { 'practice-org.json': '{"users":{"rep":{"permissionSets":["No"]}}}' },
      'no permission set named No',
    ],
    ['a dangling reference', contacts('LastName,AccountId\nA,@gone'), 'data/c.csv: row 1: no record is named gone'],
    ['a reference of the wrong type', contacts('LastName,AccountId\nA,@rep'), 'expected a record of Account'],
    ['an ambiguous date', contacts('LastName,Birthdate\nA,03/04/1990'), 'Birthdate is "03/04/1990"; expected a date'],
    ['a missing required value', contacts('FirstName\nA'), 'row 1: LastName is required'],
  ])('%s', async (_, files, message) => {
    await expect(load(files)).rejects.toThrow(message);
  });

  test('a link out of the project', async () => {
    const root = writeProject({});
    symlinkSync(writeProject({}), path.join(root, 'app/link'));
    await expect(loadProject(root)).rejects.toThrow("app/link: this path leaves the project's folder");
  });
});

test('lists what it skips, with the fields that depend on it', async () => {
  const { skipped, objects } = await load({
    ...field('Account', 'Place__c', { type: 'Location' }),
    ...field('Asset', 'Tag__c', { type: 'Text' }),
    ...formula('A__c', 'Number', 'B__c + 1'),
    ...formula('B__c', 'Number', 'A__c + 1'),
    ...formula('C__c', 'Text', '$Setup.Thing__c.Name'),
    'app/layouts/Account.layout-meta.xml': metadata({}),
  });
  expect(Object.fromEntries(skipped.map(({ file, reason }) => [path.basename(file).split('.')[0], reason]))).toEqual({
    Place__c: 'fields of type Location are not modelled',
    Tag__c: 'the practice org has no object Asset',
    A__c: 'the practice org has no field Account.B__c',
    B__c: 'it depends on itself, through A__c',
    C__c: 'the practice org has no $Setup.Thing__c.Name',
    Account: 'the practice org does not model layout files',
  });
  expect([...objects.get('account').fields.values()].filter(({ custom }) => custom)).toEqual([]);
});

test('formulas read parents, the user and percentages, in any letter case', async () => {
  const { query } = await serve({
    ...field('Account', 'Share__c', { type: 'Percent', precision: 5, scale: 2 }),
    ...formula('Part__c', 'Currency', 'annualrevenue * Share__c /* Name */'),
    ...formula('Words__c', 'Text', 'if(isblank(Parent.Name), "no Name", Upper(Parent.Name)) & " " & $User.Alias'),
    ...formula('Coded__c', 'Checkbox', 'REGEX(Name, "[A-Z]\\\\d") && CASESAFEID(Id) <> Id && OwnerId = $User.Id'),
    ...formula('Age__c', 'Number', 'TODAY() - DATEVALUE(CreatedDate)'),
    ...formula('Broken__c', 'Number', '1 / (Part__c - Part__c)'),
    ...plan(
      'Account',
      'a.csv',
      'ref;Name;AnnualRevenue;Share__c;ParentId;CreatedDate\n;A1;200;12.5;@top;{{today-3}} 12:00\n\ntop;Café;;;;',
    ),
  });
  expect((await query('SELECT Part__c, Words__c, Coded__c, Age__c, Broken__c FROM Account')).records).toMatchObject([
    { Part__c: 25, Words__c: 'CAFÉ admin', Coded__c: true, Age__c: 3, Broken__c: null },
    { Part__c: null, Words__c: 'no Name admin', Coded__c: false },
  ]);
});

test('reads nested tree files and roll-ups, and gives the four users their access', async () => {
  const visits = [3, 4, 50].map((Hours__c) => ({ attributes: { type: 'Visit__c' }, Hours__c }));
  const tree = { records: [{ attributes: { type: 'Account' }, Name: 'A', Visits__r: { records: visits } }] };
  const { query, call } = await serve({
    'app/objects/Visit__c/Visit__c.object-meta.xml': metadata({ label: 'Visit' }).replace('Visit<', 'Visit&#233;<'),
    ...field('Visit__c', 'Account__c', { type: 'MasterDetail', referenceTo: 'Account', relationshipName: 'Visits' }),
    ...field('Visit__c', 'Hours__c', { type: 'Number' }),
    ...field('Account', 'Hours__c', {
      type: 'Summary',
      summaryOperation: 'sum',
      summarizedField: 'Visit__c.Hours__c',
      summaryForeignKey: 'Visit__c.Account__c',
      summaryFilterItems: { field: 'Visit__c.Hours__c', operation: 'lessThan', value: 10 },
    }),
    'app/permissionsets/Reader.permissionset-meta.xml': metadata({
      objectPermissions: { object: 'Account', allowRead: true },
    }),
    ...plan('Account', 'a.json', JSON.stringify(tree)),
  });
  expect((await call('/sobjects/Visit__c/describe')).label).toBe('Visité');
  expect((await query('SELECT Hours__c FROM Account', 'viewer')).records).toMatchObject([{ Hours__c: 7 }]);
  expect((await call('/sobjects/Account', { Name: 'B' }, 'viewer'))[0].errorCode).toBe(
    'CANNOT_INSERT_UPDATE_ACTIVATE_ENTITY',
  );
  expect((await query('SELECT Name FROM Account', 'rep')).totalSize).toBe(1);
  expect((await query('SELECT Hours__c FROM Account', 'rep'))[0].errorCode).toBe('INVALID_FIELD');
  expect((await query('SELECT Id FROM Visit__c', 'support'))[0].errorCode).toBe('INVALID_TYPE');
});

test('report filters and matrix groupings are honoured', async () => {
  const rows = [
    'Name,Type,CreatedDate',
    "O'Hara 50%,Other,{{today-2}}",
    'B,Prospect,{{today-2}}',
    'C,Prospect,{{today-90}}',
    'D,Other,{{today-2}}',
  ];
  const { call } = await serve({
    ...plan('Account', 'a.csv', rows.join('\n')),
    'app/reports/R.report-meta.xml': metadata({
      name: 'R',
      reportType: 'AccountList',
      format: 'Matrix',
      groupingsDown: { field: 'TYPE' },
      groupingsAcross: { field: 'CREATED_DATE', dateGranularity: 'Month' },
      timeFrameFilter: { dateColumn: 'CREATED_DATE', interval: 'INTERVAL_LAST30' },
      filter: {
        booleanFilter: '1 OR 2',
        criteriaItems: [
          { column: 'ACCOUNT.NAME', operator: 'contains', value: "'hara 50%" },
          { column: 'TYPE', operator: 'notEqual', value: 'Other' },
        ],
      },
    }),
  });
  const [{ id }] = await call('/analytics/reports');
  const counts = Object.entries((await call(`/analytics/reports/${id}`)).factMap).map(([key, fact]) => [
    key,
    fact.aggregates[0].value,
  ]);
  expect(Object.fromEntries(counts)).toEqual({ 'T!T': 2, '0!T': 1, '1!T': 1, 'T!0': 2, '0!0': 1, '1!0': 1 });
});

describe('an Apex action', () => {
  const apex = (name, apiVersion, body) => ({
    [`app/classes/${name}.cls`]: body,
    [`app/classes/${name}.cls-meta.xml`]: metadata({ apiVersion }),
  });
  const counter = (sharing) => `public ${sharing} class C { @InvocableMethod public static Integer[] go() {} }`;

  test('is read past comments, strings and other classes', async () => {
    const { actions } = await load({
      ...apex(
        'Shapes',
        60,
        "public class Shapes { public class In { @InvocableVariable(label='It\\'s (a) }' required=true)\n public List<Account> rows; } }",
      ),
      ...apex(
        'Go',
        60,
        "// @InvocableMethod\nglobal class Go { @invocablemethod(label='Run')\n global static List<List<String>> run(List<Shapes.In> x) {} }",
      ),
      ...apex('Plain', 60, "class Plain { String s = '@InvocableMethod'; }"),
    });
    expect(actions).toMatchObject([
      {
        label: 'Run',
        inputs: [{ name: 'rows', label: "It's (a) }", required: true, list: true, sobjectType: 'Account' }],
        outputs: [{ name: 'output', type: 'STRING', list: true }],
      },
    ]);
  });

  test('runs in the mode that its version and sharing keyword give', async () => {
    const classes = {
      Fresh: [67, ''],
      Shared: [66, 'with sharing'],
      Open: [66, 'without sharing'],
      Bare: [67, ''],
      Late: [66, ''],
    };
    const count = "export default (_: object, org) => ({ output: org.query('SELECT Id FROM Lead').length });";
    const { call } = await serve({
      ...Object.assign(
        {},
        ...Object.entries(classes).map(([name, [version, sharing]]) => apex(name, version, counter(sharing))),
      ),
      ...Object.fromEntries(['Fresh', 'Shared', 'Open'].map((name) => [`stand-ins/${name}.ts`, count])),
      'stand-ins/Late.ts': 'export default async () => ({});',
      'app/objects/Lead/Lead.object-meta.xml': metadata({ sharingModel: 'Private' }),
      'app/permissionsets/P.permissionset-meta.xml': metadata({
        classAccesses: Object.keys(classes).map((apexClass) => ({ apexClass, enabled: true })),
      }),
      ...plan('Lead', 'l.csv', 'LastName,Company,OwnerId\nA,A,@rep\nB,B,@admin'),
    });
    const outcomes = [];
    for (const name of Object.keys(classes)) {
      const [{ outputValues, errors }] = await call(`/actions/custom/apex/${name}`, { inputs: [{}] }, 'rep');
      outcomes.push(outputValues?.output ?? errors[0].message);
    }
    const mentioning = (text) => expect.stringContaining(text);
    expect(outcomes).toEqual([
      mentioning('INVALID_TYPE'),
      1,
      2,
      mentioning('Add stand-ins/Bare.ts'),
      mentioning('must not be async'),
    ]);
  });
});
