import { afterEach, describe, expect, test, vi } from 'vitest';
import { useOrgApi } from '../../test/support/org-api.ts';

const { org, admin, rep, support, viewer } = useOrgApi();
afterEach(() => vi.useRealTimers());

async function addContacts() {
  const AccountId = await admin.create('Account', { Name: 'Zeta' });
  const contacts = [
    { LastName: 'ada', Title: 'Chief', Birthdate: '1990-03-01', Languages__c: 'English;Spanish', AccountId },
    {
      LastName: 'Éva',
      Title: '100% sure',
      Birthdate: '1985-07-15',
      Languages__c: 'Spanish',
      DoNotCall: true,
      AccountId,
    },
    { LastName: "O'Fay", Title: '' },
  ];
  for (const contact of contacts) await admin.create('Contact', { ...contact, Department: 'T' });
  return AccountId;
}

async function lastNames(condition, order = 'LastName') {
  const rows = await admin.rows(
    `SELECT LastName FROM Contact WHERE Department = 'T' AND (${condition}) ORDER BY ${order}`,
  );
  return rows.map(({ LastName }) => LastName).join(' ');
}

describe('filters', () => {
  test.each([
    ["Title = 'CHIEF'", 'ada'],
    ["Title != 'chief'", "Éva O'Fay"],
    ["Title NOT IN ('Chief')", "Éva O'Fay"],
    ["NOT Title LIKE 'c%'", "Éva O'Fay"],
    ["Title IN ('Chief', null)", "ada O'Fay"],
    ["Title = ''", "O'Fay"],
    ["Title LIKE '%\\%%'", 'Éva'],
    ["Title LIKE 'ch_ef'", 'ada'],
    ["LastName = 'o\\'fay'", "O'Fay"],
    ["LastName = 'Eva'", ''],
    ["LastName > 'B'", "Éva O'Fay"],
    ['Birthdate < 1990-03-01', 'Éva'],
    ['Birthdate <= 1990-03-01', 'ada Éva'],
    ['Birthdate > null', ''],
    ['DoNotCall = null', "ada O'Fay"],
    ['Account.Name = null', "O'Fay"],
    ["Name = 'ADA' OR Birthdate = 1985-07-15", 'ada Éva'],
    ["Languages__c INCLUDES ('English;Spanish')", 'ada'],
    ["Languages__c INCLUDES ('English', 'Spanish')", 'ada Éva'],
    ["Languages__c EXCLUDES ('English')", "Éva O'Fay"],
    ["Languages__c = 'Spanish'", 'Éva'],
    ['CALENDAR_MONTH(Birthdate) = 7', 'Éva'],
  ])('%s', async (condition, names) => {
    await addContacts();
    expect(await lastNames(condition)).toBe(names);
  });

  test('nulls sort first in both directions, and picklists in their own order', async () => {
    await addContacts();
    expect(await lastNames('Id != null', 'Birthdate DESC')).toBe("O'Fay ada Éva");
    expect(await lastNames('Id != null', 'Birthdate NULLS LAST LIMIT 2 OFFSET 1')).toBe("ada O'Fay");
    const priorities = await admin.rows('SELECT Priority FROM Case GROUP BY Priority ORDER BY Priority');
    expect(priorities.map(({ Priority }) => Priority)).toEqual(['High', 'Medium', 'Low']);
  });

  test.each([
    ['= TODAY', '05-12'],
    ['= LAST_N_DAYS:3', '05-09 05-12'],
    ['= NEXT_N_DAYS:1', '05-13'],
    ['= THIS_WEEK', '05-09 05-12 05-13'],
    ['= LAST_N_WEEKS:1', '05-08'],
    ['= N_DAYS_AGO:4', '05-08'],
    ['< THIS_MONTH', '03-31'],
    ['= LAST_QUARTER', '03-31'],
    ['> TODAY', '05-13'],
  ])('on Wednesday 12 May, a date %s', async (comparison, days) => {
    vi.useFakeTimers({ toFake: ['Date'], now: new Date('2027-05-12T23:30:00Z') });
    const records = ['03-31', '05-08', '05-09', '05-12', '05-13'].map((day) => ({
      attributes: { type: 'Contact' },
      LastName: day,
      Department: 'T',
      Birthdate: `2027-${day}`,
      EmailBouncedDate: `2027-${day}T23:59:59Z`,
    }));
    await admin.send('POST', '/composite/sobjects', { records });
    expect(await lastNames(`Birthdate ${comparison}`)).toBe(days);
    expect(await lastNames(`EmailBouncedDate ${comparison}`)).toBe(days);
  });
});

describe('relationships', () => {
  test('parents nest, and missing parents and children are null', async () => {
    const id = await addContacts();
    const contacts = await admin.rows("select c.account.owner.username from contact c where c.department = 't'");
    expect(contacts.map(({ Account }) => Account?.Owner.Username ?? Account)).toEqual([
      org().users.admin.username,
      org().users.admin.username,
      null,
    ]);
    const [account] = await admin.rows(
      `SELECT (SELECT LastName FROM Contacts ORDER BY LastName DESC LIMIT 1), (SELECT Id FROM Cases) FROM Account WHERE Id = '${id.slice(0, 15)}'`,
    );
    expect(account).toMatchObject({
      Contacts: { totalSize: 1, done: true, records: [{ LastName: 'Éva' }] },
      Cases: null,
    });
  });

  test('semi-joins and anti-joins', async () => {
    await addContacts();
    const count = async (operator) =>
      (
        await admin.query(
          `SELECT COUNT() FROM Account WHERE Name = 'Zeta' AND Id ${operator} (SELECT AccountId FROM Contact WHERE Title = 'Chief')`,
        )
      ).body;
    expect(await count('IN')).toEqual({ totalSize: 1, done: true, records: [] });
    expect((await count('NOT IN')).totalSize).toBe(0);
  });

  test('polymorphic parents', async () => {
    const WhatId = await admin.create('Account', { Name: 'Zeta', Site: 'Lab' });
    const WhoId = await admin.create('Lead', { LastName: 'Lee', Company: 'Co' });
    await admin.create('Task', { Subject: 'T', WhatId });
    await admin.create('Task', { Subject: 'T', WhoId });
    expect(
      await admin.rows("SELECT Who.Name, TYPEOF What WHEN Account THEN Site END FROM Task WHERE Subject = 'T'"),
    ).toMatchObject([
      { Who: null, What: { attributes: { type: 'Account' }, Site: 'Lab' } },
      { Who: { attributes: { type: 'Name' }, Name: 'Lee' }, What: null },
    ]);
    expect(await admin.rows("SELECT Id FROM Task WHERE Subject = 'T' AND Who.Type = 'Lead'")).toHaveLength(1);
  });
});

test('aggregates group, filter, sort and total', async () => {
  for (const [Amount, CloseDate] of [
    [0.1, '2026-01-05'],
    [0.2, '2026-06-05'],
    [null, '2026-07-01'],
    [5, '2027-01-05'],
  ]) {
    await admin.create('Opportunity', { Name: 'T', StageName: 'Qualification', Amount, CloseDate });
  }
  const from = "FROM Opportunity WHERE Name = 'T'";
  const year = 'CALENDAR_YEAR(CloseDate)';
  expect(
    await admin.rows(
      `SELECT ${year}, SUM(Amount) total, COUNT(Amount), AVG(Amount) ${from} GROUP BY ${year} HAVING COUNT(Id) > 1`,
    ),
  ).toEqual([{ attributes: { type: 'AggregateResult' }, expr0: 2026, total: 0.3, expr1: 2, expr2: 0.15 }]);
  expect(
    await admin.rows(`SELECT ${year} y, MAX(Amount) m ${from} GROUP BY ROLLUP(${year}) ORDER BY ${year} DESC`),
  ).toMatchObject([
    { y: null, m: 5 },
    { y: 2027, m: 5 },
    { y: 2026, m: 0.2 },
  ]);
  expect(await admin.rows(`SELECT COUNT(Id), SUM(Amount) ${from} AND Amount > 9`)).toMatchObject([
    { expr0: 0, expr1: null },
  ]);
});

test.each([
  ["SELECT Id FROM Account WHERE Name = 'a' AND Site = 'b' OR Site = 'c'", 'MALFORMED_QUERY'],
  ["SELECT Id FROM Account WHERE Name = 'a' AND NOT Site = 'b'", 'MALFORMED_QUERY'],
  ['SELECT Id FROM Account WHERE Id IN ()', 'MALFORMED_QUERY'],
  ['SELECT Id FROM Account WHERE Name = :name', 'MALFORMED_QUERY'],
  ['SELECT Id FROM Account WHERE Name = Site', 'MALFORMED_QUERY'],
  ["SELECT Id FROM Account WHERE Name = 'a\\%'", 'MALFORMED_QUERY'],
  ['SELECT Id, id FROM Account', 'MALFORMED_QUERY'],
  ['SELECT Name n FROM Account', 'MALFORMED_QUERY'],
  ['SELECT Name, COUNT(Id) FROM Account', 'MALFORMED_QUERY'],
  ['SELECT COUNT(Id) FROM Account LIMIT 1', 'MALFORMED_QUERY'],
  ['SELECT FIELDS(ALL) FROM Account', 'MALFORMED_QUERY'],
  ['SELECT Id FROM Account WITH SECURITY_ENFORCED', 'MALFORMED_QUERY'],
  ['SELECT Id FROM Account FOR UPDATE', 'MALFORMED_QUERY'],
  ['SELECT Id FROM Contact WHERE Birthdate = 2027-02-30', 'MALFORMED_QUERY'],
  ["SELECT Id FROM Account WHERE Name = 'a' OR Id IN (SELECT AccountId FROM Case)", 'MALFORMED_QUERY'],
  ['SELECT Parent.Parent.Parent.Parent.Parent.Parent.Name FROM Account', 'MALFORMED_QUERY'],
  ['SELECT Id FROM Account WHERE CreatedDate > 2027-01-01', 'INVALID_FIELD'],
  ["SELECT Id FROM Account WHERE AnnualRevenue > '5'", 'INVALID_FIELD'],
  ['SELECT Id FROM Account WHERE Name = 5', 'INVALID_FIELD'],
  ["SELECT Id FROM Account WHERE Description = 'a'", 'INVALID_FIELD'],
  ['SELECT Id FROM Account ORDER BY Description', 'INVALID_FIELD'],
  ['SELECT COUNT(Id) FROM Opportunity GROUP BY Amount', 'INVALID_FIELD'],
  ['SELECT SUM(Name) FROM Account', 'INVALID_FIELD'],
  ['SELECT What.Industry FROM Task', 'INVALID_FIELD'],
  ['SELECT (SELECT Id FROM Contact) FROM Account', 'INVALID_TYPE'],
  ["SELECT Id FROM Account WHERE Id = 'abc'", 'INVALID_QUERY_FILTER_OPERATOR'],
  ["SELECT Id FROM Account WHERE Id LIKE '001%'", 'INVALID_QUERY_FILTER_OPERATOR'],
  ['SELECT Id FROM Account WHERE Id IN (SELECT ContactId FROM Case)', 'INVALID_QUERY_FILTER_OPERATOR'],
  ['SELECT Id FROM Account OFFSET 2001', 'NUMBER_OUTSIDE_VALID_RANGE'],
])('refuses %s', async (soql, code) => {
  expect(await admin.query(soql)).toMatchObject({ status: 400, code });
});

describe('access', () => {
  test('a hidden field or object looks as if it did not exist, wherever it is named', async () => {
    for (const soql of [
      'SELECT Account.AnnualRevenue FROM Contact',
      'SELECT Id FROM Account ORDER BY AnnualRevenue',
      'SELECT MAX(AnnualRevenue) FROM Account',
      'SELECT Id FROM Contact WHERE AccountId IN (SELECT Id FROM Account WHERE AnnualRevenue > 1)',
    ]) {
      expect((await viewer.query(soql)).code).toBe('INVALID_FIELD');
      expect((await admin.query(soql)).status).toBe(200);
    }
    expect((await viewer.rows('SELECT FIELDS(ALL) FROM Account LIMIT 1'))[0]).not.toHaveProperty('AnnualRevenue');
    expect((await support.query('SELECT Id FROM Opportunity')).code).toBe('INVALID_TYPE');
    expect((await support.query('SELECT (SELECT Id FROM Opportunities) FROM Account')).code).toBe('INVALID_TYPE');
  });

  test('unshared rows are left out of results, counts and children', async () => {
    const { id } = org().users.rep;
    const own = (await admin.query(`SELECT COUNT() FROM Opportunity WHERE OwnerId = '${id}'`)).body.totalSize;
    expect((await admin.query('SELECT COUNT() FROM Opportunity')).body.totalSize).toBeGreaterThan(own);
    expect(await rep.rows('SELECT COUNT(Id) n FROM Opportunity')).toMatchObject([{ n: own }]);
    const accounts = await rep.rows('SELECT (SELECT Id FROM Opportunities) FROM Account');
    expect(accounts.flatMap(({ Opportunities }) => Opportunities?.records ?? [])).toHaveLength(own);
  });

  test('users can ask what they may do', async () => {
    const permissions = 'SELECT PermissionsCustomizeApplication FROM UserPermissionAccess';
    expect(await admin.rows(permissions)).toMatchObject([{ PermissionsCustomizeApplication: true }]);
    expect(await rep.rows(permissions)).toMatchObject([{ PermissionsCustomizeApplication: false }]);

    const values = { Name: 'T', StageName: 'Qualification', CloseDate: '2027-01-01' };
    const ids = [await rep.create('Opportunity', values), await admin.create('Opportunity', values)];
    const access = `SELECT RecordId, HasEditAccess FROM UserRecordAccess WHERE UserId = '${org().users.rep.id}' AND RecordId IN ('${ids.join("','")}')`;
    expect(await rep.rows(access)).toMatchObject([{ RecordId: ids[0], HasEditAccess: true }]);
    expect(await admin.rows(access)).toMatchObject([{ HasEditAccess: true }, { HasEditAccess: false }]);
    expect(await viewer.rows('SELECT UserRecordAccess.HasEditAccess FROM Account LIMIT 1')).toMatchObject([
      { UserRecordAccess: { HasEditAccess: false } },
    ]);
    expect((await admin.query('SELECT RecordId FROM UserRecordAccess')).code).toBe('MALFORMED_QUERY');
  });

  test.each(['Organization', 'RecordType', 'PermissionSet', 'PermissionSetAssignment', 'GroupMember'])(
    '%s has rows',
    async (object) => {
      expect((await admin.rows(`SELECT FIELDS(STANDARD) FROM ${object}`)).length).toBeGreaterThan(0);
    },
  );
});
