import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, test } from 'vitest';
import { useHarness } from '../../../../test/support/harness.ts';
import { describeObject } from './describe-object.ts';
import { READ_TOOLS } from './list.ts';

const h = useHarness({
  definitions: `{ agent: test, prompt: Test., audience: everyone, tools: [${READ_TOOLS.map(({ name }) => name)}] }`,
});

const call = (tool, args, user = 'admin') => h.as(user).call(tool, args);
const query = (soql, more) => call('query_records', { soql, ...more });
const rowsOf = ({ text }) => text.split('\n').slice(2);

async function create(type, rows) {
  const ids = [];
  for (let at = 0; at < rows.length; at += 200) {
    const records = rows.slice(at, at + 200).map((values) => ({ attributes: { type }, ...values }));
    ids.push(...(await h.write('POST', '/composite/sobjects', { allOrNone: true, records })).map(({ id }) => id));
  }
  return ids;
}

async function allPages(tool, args, first) {
  const pages = [first ?? (await call(tool, args))];
  while (pages.at(-1).text.split('\n')[0].includes('cursor'))
    pages.push(await call(tool, { ...args, cursor: pages.at(-1).id }));
  return pages;
}

test('the ten definitions fit in 1,200 tokens', async () => {
  const { tools } = await h.as('admin').offer();
  expect(tools).toHaveLength(10);
  const definitions = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  expect(countTokens(JSON.stringify(definitions))).toBeLessThanOrEqual(1200);
});

describe('query_records', () => {
  test('shows 50 cases of 6 fields in 1,450 tokens and one request', async () => {
    const soql = 'SELECT Id, CaseNumber, Subject, Status, Priority, Origin FROM Case LIMIT 50';
    await query(soql);
    const result = await query(soql);
    expect(rowsOf(result)).toHaveLength(50);
    expect(result.orgRequests).toHaveLength(1);
    expect(countTokens(result.text)).toBeLessThanOrEqual(1450);
  });

  test('states the total of 2,001 matches, and its cursor skips and repeats none while they change', async () => {
    const names = Array.from({ length: 2001 }, (_, n) => `Page ${String(n).padStart(4, '0')}`);
    const ids = await create(
      'Product2',
      names.map((Name) => ({ Name })),
    );
    const soql = "SELECT Name FROM Product2 WHERE Name LIKE 'Page %' ORDER BY Name";
    const first = await query(soql);
    expect(first.text).toMatch(/^Product2 records 1-50 of 2001\./);

    await h.write('DELETE', `/sobjects/Product2/${ids[0]}`);
    expect((await allPages('query_records', { soql }, first)).flatMap(rowsOf)).toEqual(names);
    expect((await query('SELECT Id FROM Case', { cursor: first.id })).error).toMatchObject({ code: 'invalid_cursor' });
    expect((await call('query_records', { soql, cursor: first.id }, 'rep')).error).toMatchObject({
      code: 'invalid_cursor',
    });
  });

  test('reports COUNT() from the total', async () => {
    await create('Lead', Array(7).fill({ LastName: 'Seven', Company: 'Counted' }));
    expect(rowsOf(await query("SELECT COUNT() FROM Lead WHERE Company = 'Counted'"))).toEqual(['7']);
  });

  test('shows the three rows of a child subquery', async () => {
    const [AccountId] = await create('Account', [{ Name: 'Parent' }]);
    await create(
      'Contact',
      [...'ABC'].map((LastName) => ({ LastName, AccountId })),
    );
    const { text } = await query(
      `SELECT Name, (SELECT LastName FROM Contacts ORDER BY LastName) FROM Account WHERE Id = '${AccountId}'`,
    );
    expect(text).toBe('1 Account record.\nName\tContacts[LastName]\nParent\t[["A"],["B"],["C"]]');
  });

  test('cuts huge text in a list, says so, and gives all of it for one record', async () => {
    const Description = '😀x'.repeat(10_600);
    const [id] = await create('Case', Array(3).fill({ Subject: 'Huge', Description }));
    const list = await query("SELECT Description FROM Case WHERE Subject = 'Huge'");
    expect(list.text).toMatch(/^3 Case records\. …\+N marks/);
    expect(rowsOf(list)[0]).toBe(`"${Description.slice(0, 500)}"…+31300`);

    const pages = await allPages('query_records', { soql: `SELECT Description FROM Case WHERE Id = '${id}'` });
    expect(pages).toHaveLength(2);
    expect(pages.flatMap(rowsOf).join('')).toBe(Description);
  });

  test('sends nothing that locks', async () => {
    expect(await query('SELECT Id FROM Case FOR UPDATE')).toMatchObject({
      status: 'refused',
      error: { code: 'not_a_read' },
      orgRequests: [],
    });
  });

  test.each([
    ['SELECT Subjet FROM Case', 'Did you mean Subject'],
    ['SELECT Id FROM Oportunity', 'Did you mean Opportunity'],
    ['SELECT (SELECT Id FROM Contact) FROM Account', 'Did you mean Contacts'],
    ["SELECT Id FROM Case WHERE Status = 'Escalted'", 'try "Escalated"'],
  ])('helps to repair %s', async (soql, advice) => expect((await query(soql)).text).toContain(advice));
});

describe('describe_object', () => {
  test('shows only what the user may see', async () => {
    expect((await call('describe_object', { object: 'account' })).text).toContain('AnnualRevenue');
    const { text } = await call('describe_object', { object: 'account' }, 'viewer');
    expect(text).toMatch(/^Account\. User can query\.\nRead-only:/);
    expect(text).not.toContain('AnnualRevenue');
  });

  test('gives names only for 800 fields, and details on request', async () => {
    const account = await h.reader().describe('Account');
    const phone = account.fields.find(({ name }) => name === 'Phone');
    const fields = Array.from({ length: 800 }, (_, n) => ({ ...phone, name: `Line_${n}__c`, label: `Line ${n}` }));
    const { run } = await describeObject.prepare();
    const context = { org: { describe: async () => ({ ...account, fields }) } };
    const { text } = await run({ object: 'Account' }, context);
    expect(text).toContain('Line_799__c');
    expect(countTokens(text)).toBeLessThan(5000);
    expect((await run({ object: 'Account', search: 'line 799' }, context)).text).toContain('Line_799__c: phone');
  });
});

test('get_current_user and list_objects answer for the caller', async () => {
  expect((await call('get_current_user', {}, 'rep')).text).toContain(`Username\t${h.org.users.rep.username}`);
  expect((await call('list_objects', { search: 'machines' })).text).toBe('Objects: 1.\nMachine__c');
  expect((await call('list_objects', { search: 'Acount' })).text).toContain('Did you mean Account');
});

describe('aggregate_records', () => {
  test('totals by group, largest first', async () => {
    const deal = { Name: 'Summed', StageName: 'Prospecting', CloseDate: '2030-01-01' };
    await create(
      'Opportunity',
      [1, 2, 40].map((Amount) => ({ ...deal, Amount, NextStep: Amount > 2 ? 'Call' : null })),
    );
    const args = {
      object: 'Opportunity',
      metrics: ['SUM(Amount)', 'COUNT()'],
      group_by: ['NextStep'],
      where: "Name = 'Summed'",
    };
    expect((await call('aggregate_records', args)).text).toBe(
      '2 rows.\nNextStep\tSUM(Amount)\tCOUNT(Id)\nCall\t40\t1\n\t3\t2',
    );
  });

  test.each([
    [{ metrics: ['Amount'] }],
    [{ metrics: ['COUNT(Id) FROM User'] }],
    [{ where: 'Id != null LIMIT 1' }],
    [{ group_by: ['Type, Name'] }],
  ])('refuses %j', async (args) => {
    const result = await call('aggregate_records', { object: 'Opportunity', metrics: ['COUNT(Id)'], ...args });
    expect(result).toMatchObject({ status: 'refused', error: { layer: 'input' } });
  });
});

describe('get_record and get_related_records', () => {
  test('read a record and its children by a short id', async () => {
    const [AccountId] = await create('Account', [{ Name: 'Tab\there', NumberOfEmployees: 0 }]);
    await create('Contact', [{ LastName: 'Child', AccountId }]);
    const id = AccountId.slice(0, 15);
    expect(rowsOf(await call('get_record', { id }))).toContain('NumberOfEmployees\t0');
    expect(rowsOf(await call('get_record', { id, fields: ['phone', 'owner.username'] }))).toEqual([
      `Id\t${id}`,
      'Phone\t',
      `Owner.Username\t${h.org.users.admin.username}`,
    ]);
    const related = await call('get_related_records', { id, relationship: 'contacts' });
    expect(related.text).toMatch(/^1 Contact record\.\nId\tName\t.*\n003\w{12}\tChild\t/);
  });

  test('do not show a record that is not shared', async () => {
    const [{ Id }] = await h.query(`SELECT Id FROM Opportunity WHERE OwnerId = '${h.org.users.admin.id}' LIMIT 1`);
    expect((await call('get_record', { id: Id }, 'rep')).error).toMatchObject({
      code: 'record_not_found',
      layer: 'salesforce',
    });
  });
});

describe('get_picklist_values', () => {
  const args = { object: 'Case', field: 'component__c' };

  test('honours the record type and the controlling field', async () => {
    const { text } = await call('get_picklist_values', { ...args, record_type: 'warranty claim' });
    expect(text.split('\n').slice(0, 2)).toEqual([
      '4 values. Record type: Warranty_Claim.',
      'Component__c\twhen Product_Line__c is',
    ]);
    expect(rowsOf({ text })).toContain('Motor\tGrinders');
  });

  test('reads the same dependencies from a describe as UI API gives', async () => {
    const fromDescribe = rowsOf(await call('get_picklist_values', { ...args, record_type: 'Master' }));
    expect(fromDescribe).toHaveLength(8);
    expect(fromDescribe).toEqual(rowsOf(await call('get_picklist_values', { ...args, record_type: 'Support' })));
  });

  test.each([
    [{ record_type: 'Warranty_Clam' }, 'Did you mean Warranty_Claim'],
    [{ field: 'Subject' }, 'is no picklist'],
  ])('refuses %j', async (wrong, advice) => {
    expect((await call('get_picklist_values', { ...args, ...wrong })).text).toContain(advice);
  });
});

describe('search_records', () => {
  test("finds O'Brien", async () => {
    expect((await call('search_records', { text: "O'Brien" })).text).toMatch(
      /\nContact: \d+\nId\tName\t.*\n003\w{12}\t\w+ O'Brien\t/,
    );
  });

  test.each(['Zzyzx OR Aurora', 'Auro*', 'zz} RETURNING User(Name) {', 'zz\\'])('takes %j as text', async (text) => {
    expect(await call('search_records', { text })).toMatchObject({
      status: 'succeeded',
      text: expect.stringContaining('Nothing matches'),
    });
  });

  test('says when more match than it shows', async () => {
    await create('Product2', Array(51).fill({ Name: 'Plentiful' }));
    expect((await call('search_records', { text: 'plentiful', objects: ['product2'] })).text).toContain(
      'first 50; more match',
    );
  });
});

describe('run_report', () => {
  test("gives a summary's totals, subtotals and rows as the user sees them", async () => {
    const mine = await h.query('SELECT Amount FROM Opportunity WHERE IsClosed = false', 'rep');
    const pages = await call('run_report', { report: 'pipeline by stage' }, 'rep');
    const [heading, header] = pages.text.split('\n');
    expect(heading).toContain(` ${mine.reduce((sum, { Amount }) => sum + Amount, 0)}`);
    expect(heading).toContain(`"Record Count" ${mine.length}`);
    expect(heading).not.toContain('cut');
    expect(header).toMatch(/^Stage\t/);
    expect(rowsOf(pages)).toHaveLength(mine.length + Number(/first (\d+) rows are subtotals/.exec(heading)[1]));
  });

  test('says when Salesforce cut the result', async () => {
    await create('Account', Array(2000).fill({ Name: 'Reported' }));
    expect((await call('run_report', { report: 'All_Accounts' })).text).toMatch(
      /^rows 1-50 of 2000\..*Salesforce cut this report/,
    );
  });

  test('suggests the nearest name', async () => {
    expect((await call('run_report', { report: 'Pipline by stage' })).text).toContain('Did you mean Pipeline by Stage');
  });
});

test.each(['admin', 'rep', 'support', 'viewer'])(
  'every tool gives %s data, or a refusal that names its layer',
  async (user) => {
    const [{ Id: id }] = await h.query('SELECT Id FROM Case LIMIT 1');
    const samples = {
      query_records: { soql: 'SELECT AnnualRevenue FROM Account' },
      describe_object: { object: 'Opportunity' },
      get_picklist_values: { object: 'Case', field: 'Status' },
      aggregate_records: { object: 'Opportunity', metrics: ['AVG(Amount)'] },
      search_records: { text: 'grinder' },
      get_record: { id },
      get_related_records: { id, relationship: 'Tasks' },
      run_report: { report: 'Open Cases by Priority' },
    };
    for (const { name } of READ_TOOLS) {
      const { status, error } = await call(name, samples[name], user);
      if (user === 'admin' || !error) expect(status, name).toBe('succeeded');
      else
        expect(error, name).toMatchObject({
          layer: expect.stringMatching(/^(input|salesforce)$/),
          next: expect.any(String),
        });
    }
  },
);
