import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { useOrgApi } from '../../test/support/org-api.ts';

const { org, admin, rep, viewer } = useOrgApi();

async function open(user, settings, csv) {
  const path = `/jobs/ingest/${(await user.send('POST', '/jobs/ingest', settings)).body.id}`;
  await user.send('PUT', `${path}/batches`, csv, { 'content-type': 'text/csv' });
  return path;
}

async function ingest(user, settings, csv) {
  const path = await open(user, settings, csv);
  await user.send('PATCH', path, { state: 'UploadComplete' });
  const rows = async (file) =>
    Papa.parse((await user.send('GET', `${path}/${file}/`)).body ?? '', { header: true, skipEmptyLines: true }).data;
  return {
    info: (await user.send('GET', path)).body,
    saved: await rows('successfulResults'),
    failed: await rows('failedResults'),
  };
}

const INSERT = { object: 'Contact', operation: 'insert' };
const UPSERT = { object: 'Contact', operation: 'upsert', externalIdFieldName: 'External_Id__c' };

test('an upsert reports each row, out of order, and is one entry in the ledger', async () => {
  const csv = [
    'External_Id__c,LastName,Title,Email,Account.External_Id__c',
    'CON-2001,,,#N/A,',
    'N-1,"D\'Ávila, ""Zé""",Owner,,ACC-1002',
    'N-2,,,,',
    'N-3,Twice,,,',
    'n-3,Twice,,,',
  ].join('\n');
  const { info, saved, failed } = await ingest(rep, UPSERT, csv);
  expect(info).toMatchObject({ state: 'JobComplete', numberRecordsProcessed: 5, numberRecordsFailed: 3 });
  expect(saved.map((row) => [row.External_Id__c, row.sf__Created])).toEqual([
    ['N-1', 'true'],
    ['CON-2001', 'false'],
  ]);
  expect(failed.map((row) => row.sf__Error.split(':')[0])).toEqual([
    'DUPLICATE_VALUE',
    'DUPLICATE_VALUE',
    'REQUIRED_FIELD_MISSING',
  ]);
  expect(await rep.get('Contact', saved[0].sf__Id)).toMatchObject({
    LastName: 'D\'Ávila, "Zé"',
    AccountId: expect.any(String),
  });
  expect(await rep.get('Contact', saved[1].sf__Id)).toMatchObject({ Title: 'Owner', Email: null });
  expect(
    org()
      .ledger()
      .map(({ changes }) => changes.length),
  ).toEqual([2]);
});

test.each([
  ['LastName\r\nA\r\n', /LineEnding is invalid/],
  ['Surname\nA\n', /Field name not found : Surname/],
  ['\uFEFFLastName\nA\n', /Field name not found/],
  ['LastName\n"A\n', /Failed to parse CSV/],
])('%j fails the job and writes nothing', async (csv, message) => {
  expect((await ingest(rep, INSERT, csv)).info).toMatchObject({
    state: 'Failed',
    errorMessage: expect.stringMatching(message),
  });
  expect(org().ledger()).toEqual([]);
});

test('rows are held to access, and assignment rules run only when named', async () => {
  expect((await ingest(viewer, INSERT, 'LastName\nA')).failed).toHaveLength(1);
  const [rule] = await rep.rows("SELECT Id FROM AssignmentRule WHERE SobjectType = 'Lead'");
  const ownerWith = async (assignmentRuleId) => {
    const settings = { object: 'Lead', operation: 'insert', columnDelimiter: 'SEMICOLON', assignmentRuleId };
    const { saved } = await ingest(rep, settings, 'LastName;Company;LeadSource\nA;B;Web');
    return (await rep.get('Lead', saved[0].sf__Id)).OwnerId.slice(0, 3);
  };
  expect([await ownerWith(undefined), await ownerWith(rule.Id)]).toEqual(['005', '00G']);
});

test('delete uses the recycle bin, and hardDelete does not', async () => {
  const ids = [
    await admin.create('Contact', { LastName: 'Gone' }),
    await admin.create('Contact', { LastName: 'Gone' }),
  ];
  await ingest(admin, { object: 'Contact', operation: 'delete' }, `Id\n${ids[0]}`);
  await ingest(admin, { object: 'Contact', operation: 'hardDelete' }, `Id\n${ids[1]}`);
  const { body } = await admin.send('GET', "/queryAll?q=SELECT+Id,IsDeleted+FROM+Contact+WHERE+LastName='Gone'");
  expect(body.records).toMatchObject([{ Id: ids[0], IsDeleted: true }]);
});

test('a job runs once, for its owner, and not before its upload is complete', async () => {
  const path = await open(rep, INSERT, 'LastName\nA');
  expect(org().ledger()).toEqual([]);
  expect((await viewer.send('GET', path)).status).toBe(404);
  org().fault({ kind: 'drop-after-commit' });
  await expect(rep.send('PATCH', path, { state: 'UploadComplete' })).rejects.toThrow();
  expect((await rep.send('PATCH', path, { state: 'UploadComplete' })).code).toBe('INVALIDJOBSTATE');
  expect(org().ledger()).toHaveLength(1);
});

test('an aborted job gives its rows back', async () => {
  const path = await open(rep, INSERT, 'LastName\nA\n');
  await rep.send('PATCH', path, { state: 'Aborted' });
  expect([(await rep.send('GET', `${path}/unprocessedrecords`)).body, org().ledger()]).toEqual(['LastName\nA\n', []]);
});
