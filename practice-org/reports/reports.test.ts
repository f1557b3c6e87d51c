import { expect, test } from 'vitest';
import { useOrgApi } from '../../test/support/org-api.ts';

const { admin, rep, support, viewer } = useOrgApi();

async function run(user, developerName, details = true) {
  const [{ Id }] = await user.rows(`SELECT Id FROM Report WHERE DeveloperName = '${developerName}'`);
  return user.send('GET', `/analytics/reports/${Id}?includeDetails=${details}`);
}

test("a summary agrees with SOQL over the user's own records", async () => {
  const { body } = await run(rep, 'Pipeline_By_Stage');
  const expected = await rep.rows(
    'SELECT StageName, SUM(Amount) total, COUNT(Id) n FROM Opportunity WHERE IsClosed = false GROUP BY StageName ORDER BY StageName',
  );
  expect(body.reportMetadata.aggregates).toEqual(['s!AMOUNT', 'RowCount']);
  const groups = body.groupingsDown.groupings.map(({ key, value }) => {
    const { aggregates, rows } = body.factMap[`${key}!T`];
    return [value, ...aggregates.map((cell) => cell.value), rows.length];
  });
  expect(groups).toEqual(expected.map(({ StageName, total, n }) => [StageName, total, n, n]));
  expect((await run(support, 'Pipeline_By_Stage')).status).toBe(403);
});

test('rows sit under the innermost grouping', async () => {
  const { factMap, groupingsDown } = (await run(support, 'Open_Cases_By_Priority')).body;
  expect(groupingsDown.groupings[0]).toMatchObject({
    value: 'High',
    groupings: [{ key: '0_0', value: 'New' }, {}, {}],
  });
  expect([factMap['0!T'].rows.length, factMap['0_0!T'].rows[0].dataCells[0].label]).toEqual([
    0,
    expect.stringMatching(/^00001/),
  ]);
});

test('a hidden field is left out, with its total', async () => {
  const { reportMetadata } = (await run(viewer, 'All_Accounts')).body;
  expect(reportMetadata).toMatchObject({
    detailColumns: ['ACCOUNT.NAME', 'TYPE', 'INDUSTRY'],
    aggregates: ['RowCount'],
  });
});

test('detail rows stop at 2,000, and totals do not', async () => {
  const records = Array.from({ length: 200 }, () => ({ attributes: { type: 'Account' }, Name: 'Filler' }));
  for (let batch = 0; batch < 10; batch++) await admin.send('POST', '/composite/sobjects', { records });
  const { allData, factMap } = (await run(admin, 'All_Accounts')).body;
  expect([allData, factMap['T!T'].rows.length, factMap['T!T'].aggregates[1].value]).toEqual([false, 2000, 2030]);
  expect((await run(admin, 'All_Accounts', false)).body.factMap['T!T']).not.toHaveProperty('rows');
});
