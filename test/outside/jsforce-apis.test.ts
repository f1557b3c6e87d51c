import { Connection } from '@jsforce/jsforce-node';
import { expect, test } from 'vitest';
import { useOrgApi } from '../support/org-api.ts';

const { org } = useOrgApi();

const connect = () => new Connection({ instanceUrl: org().url, accessToken: org().users.rep.token, version: '66.0' });

test('jsforce searches, and runs a report', async () => {
  const connection = connect();
  const { searchRecords } = await connection.search('FIND {fernhill} IN ALL FIELDS RETURNING Account(Name)');
  expect(searchRecords).toMatchObject([{ Name: 'Fernhill Books' }]);
  const [{ id }] = await connection.analytics.reports();
  expect((await connection.analytics.report(id).execute({ details: true })).factMap['T!T'].rows).toHaveLength(30);
});

test('jsforce loads through Bulk API 2.0, and undeletes through SOAP', async () => {
  const connection = connect();
  const input = [{ LastName: 'Conceição' }, { LastName: '' }].map((row) => ({ ...row, Title: 'Chef' }));
  const results = await connection.bulk2.loadAndWaitForResults({
    object: 'Contact',
    operation: 'insert',
    input,
    pollInterval: 5,
  });
  expect(results).toMatchObject({
    successfulResults: [{ LastName: 'Conceição' }],
    failedResults: [{ Title: 'Chef' }],
    unprocessedRecords: [],
  });

  const id = results.successfulResults[0].sf__Id;
  await connection.sobject('Contact').destroy(id);
  expect(await connection.soap.undelete([id])).toMatchObject([{ id, success: true }]);
});

test('jsforce submits for approval', async () => {
  const connection = connect();
  const { id } = await connection
    .sobject('Opportunity')
    .create({ Name: 'Deal', StageName: 'Prospecting', CloseDate: '2030-01-01', Discount_Percent__c: 30 });
  expect(await connection.process.approval.submit(id, 'Please')).toMatchObject({
    success: true,
    instanceStatus: 'Pending',
  });
});
