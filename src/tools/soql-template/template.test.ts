import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { useHarness } from '../../../test/support/harness.ts';
import { parseQuery } from '../../salesforce/soql/parse.ts';
import { checkTemplate, prepareTemplate } from './template.ts';

const TEMPLATES = {
  cases: {
    query: 'SELECT Id, Subject FROM Case WHERE Subject LIKE :topic AND (Status IN :statuses) ORDER BY CaseNumber',
    inputs: { topic: { optional: true, description: 'A word' }, statuses: { optional: true } },
    maxRows: 30,
  },
  by_name: { query: 'SELECT LastName FROM Contact WHERE LastName = :name WITH USER_MODE' },
  by_ids: { query: 'SELECT Id FROM Contact WHERE Id IN :ids' },
  closing: { query: 'SELECT COUNT() FROM Opportunity WHERE CloseDate <= :day AND OwnerId = :user.id' },
  here: {
    query: 'SELECT Name FROM Contact WHERE AccountId = :record.id AND CreatedDate = LAST_N_DAYS:days LIMIT :most',
  },
  revenue: { query: 'SELECT AnnualRevenue FROM Account' },
};
const documents = Object.entries(TEMPLATES).map(([tool, config]) => ({
  tool,
  kind: 'soql-template',
  description: 'Lists.',
  ...config,
}));
const agent = { agent: 'test', prompt: 'Test.', audience: 'everyone', tools: Object.keys(TEMPLATES) };
const h = useHarness({ definitions: [...documents, agent].map((each) => JSON.stringify(each)).join('\n---\n') });

const soqlOf = ({ orgRequests }) => new URLSearchParams(orgRequests.at(-1).path.split('?')[1]).get('q');
const rowsOf = ({ text }) => text.split('\n').slice(2);

describe('the input schema', () => {
  const propertiesOf = async (query) => {
    const { inputSchema, errors } = await checkTemplate({ query }, h.reader());
    expect(errors).toEqual([]);
    const { cursor: _, ...properties } = inputSchema.properties;
    return properties;
  };

  test('comes from the fields that the placeholders meet', async () => {
    expect((await checkTemplate(TEMPLATES.cases, h.reader())).inputSchema).toEqual({
      type: 'object',
      properties: {
        topic: { type: 'string', maxLength: 255, description: 'A word' },
        statuses: {
          type: 'array',
          minItems: 1,
          items: { type: 'string', enum: ['New', 'Working', 'Escalated', 'Closed'] },
        },
        cursor: { type: 'string' },
      },
      additionalProperties: false,
    });
  });

  test('follows aliases, parents, subqueries and functions', async () => {
    const nested = `SELECT (SELECT Id FROM Cases WHERE IsClosed = :closed) FROM Account a
      WHERE a.Owner.CreatedDate > :since AND Id IN (SELECT AccountId FROM Opportunity WHERE Amount > :amount AND OwnerId = :user.id)`;
    expect(await propertiesOf(nested)).toEqual({
      closed: { type: 'boolean' },
      since: { type: 'string', format: 'date-time' },
      amount: { type: 'number' },
    });
    const grouped =
      'SELECT Type FROM Case WHERE CALENDAR_YEAR(CreatedDate) = :year GROUP BY Type HAVING COUNT(Id) > :least';
    expect(await propertiesOf(grouped)).toEqual({ year: { type: 'integer' }, least: { type: 'integer' } });
  });
});

describe('a mistake is found at its place', () => {
  const optional = { x: { optional: true } };
  test.each([
    ['SELECT Subjct, Acount.Name FROM Case', {}, ['Subjct', 'Acount.Name']],
    ['SELECT Id FROM Cas', {}, ['Cas']],
    ['SELECT Id FROM Case FOR VIEW', {}, ['FOR VIEW']],
    ["SELECT Id FROM Opportunity WHERE CloseDate < '2025-02-01'", {}, ["'2025-02-01'"]],
    ['SELECT Id FROM Case WHERE Description LIKE :x', {}, ['Description']],
    ['SELECT Id FROM Case WHERE CreatedDate LIKE :x', {}, ['CreatedDate LIKE :x']],
    ['SELECT Id FROM Case WHERE Subject = :x AND IsClosed = :x', {}, [':x']],
    ['SELECT Id FROM Case WHERE Subject = :cursor AND OwnerId = :user.name', {}, [':cursor', ':user.name']],
    ['SELECT Id FROM Case WHERE Subject = :x', { x: { match: 'starts' } }, [':x']],
    ['SELECT Id FROM Case WHERE Subject = :y', optional, ['']],
    ['SELECT Id FROM Case WHERE OwnerId = :user.id OR Subject = :x', optional, [':x']],
    ['SELECT Id FROM Case WHERE IsClosed = false AND (Origin = null OR Subject = :x)', optional, [':x']],
    [
      'SELECT Id FROM Account WHERE Id IN (SELECT AccountId FROM Case WHERE IsClosed = false AND Subject = :x)',
      optional,
      [':x'],
    ],
    ['SELECT Id FROM Case LIMIT :x', optional, [':x']],
  ])('%s', async (query, inputs, places) => {
    const { errors } = await checkTemplate({ query, inputs }, h.reader());
    expect(errors.map(({ start, end }) => query.slice(start, end))).toEqual(places);
  });
});

test('its reach lists every field that it reads, filters included', async () => {
  const query = 'SELECT Account.Name FROM Case WHERE ContactId = :record.id ORDER BY Priority';
  expect(await prepareTemplate({ query }, h.reader())).toMatchObject({
    needsRecord: ['Contact'],
    reach: {
      objects: [
        { object: 'Case', fields: ['Id', 'AccountId', 'ContactId', 'Priority'] },
        { object: 'Account', fields: ['Name'] },
      ],
    },
  });
});

test("no value changes the query's shape", async () => {
  const query =
    'SELECT Id FROM Case WHERE Subject = :a AND SuppliedName LIKE:b AND SuppliedCompany IN :c AND IsClosed = false LIMIT 5';
  const tool = await prepareTemplate({ query }, h.reader());
  const shapeOf = async (args) => {
    let sent;
    const query = async (soql) => {
      sent = soql;
      return { totalSize: 0, records: [] };
    };
    await tool.run(args, { org: { query } });
    const tree = parseQuery(sent);
    return JSON.stringify(tree, (key, node) =>
      key === 'start' || key === 'end' ? undefined : node?.kind === 'string' ? 'text' : node,
    );
  };
  const expected = await shapeOf({ a: 'a', b: 'b', c: ['c'] });
  const piece = fc.constantFrom("'", '\\', '"', ')', ' OR Id != null', '%', '\n', ':a', '$&', '\\u0027', 'é');
  const text = fc.string({ unit: piece, minLength: 1 });
  const property = fc.asyncProperty(
    text,
    text,
    text,
    async (a, b, c) => (await shapeOf({ a, b, c: [c] })) === expected,
  );
  await fc.assert(property, { numRuns: 300 });
});

describe('a call', () => {
  test('finds a name with an apostrophe, in one request', async () => {
    await h.write('POST', '/sobjects/Contact', { LastName: "D'Ávila\\" });
    const call = await h.as('admin').call('by_name', { name: "D'Ávila\\" });
    expect(call.text).toBe("1 Contact record.\nLastName\nD'Ávila\\");
    expect(soqlOf(call)).toBe("SELECT LastName FROM Contact WHERE LastName = 'D\\'Ávila\\\\' ");
    expect((await h.as('admin').call('by_name', { name: 'x' })).orgRequests).toHaveLength(1);
  });

  test('binds a date bare, and the user unseen', async () => {
    const rep = h.as('rep');
    const call = await rep.call('closing', { day: '2099-02-01' });
    expect(soqlOf(call)).toContain(`CloseDate <= 2099-02-01 AND OwnerId = '${rep.id}'`);
    expect(rowsOf(call)).toEqual([
      String((await h.query(`SELECT Id FROM Opportunity WHERE OwnerId = '${rep.id}'`)).length),
    ]);
    expect(await rep.call('closing', { day: '2099-02-01', 'user.id': h.org.users.admin.id })).toMatchObject({
      status: 'refused',
    });
  });

  test('binds the context record, a count of days and a limit', async () => {
    const [{ AccountId: recordId }] = await h.query('SELECT AccountId FROM Contact WHERE AccountId != null LIMIT 1');
    const call = await h.as('admin').call('here', { days: 9000, most: 1 }, { recordId });
    expect(soqlOf(call)).toContain(`'${recordId}' AND CreatedDate = LAST_N_DAYS:9000 LIMIT 1`);
    expect(call.text).toMatch(/^1 Contact record. LIMIT reached/);
    expect(await h.as('admin').call('here', { days: 1, most: 1 })).toMatchObject({ status: 'refused' });
  });

  test('takes 1,000 ids, and names the limit for more than fit', async () => {
    const [{ Id }] = await h.query('SELECT Id FROM Contact LIMIT 1');
    const ids = (count) => [Id, ...Array.from({ length: count - 1 }, (_, n) => `003zz${String(n).padStart(10, '0')}`)];
    expect(rowsOf(await h.as('admin').call('by_ids', { ids: ids(1000) }))).toEqual([Id.slice(0, 15)]);
    expect((await h.as('admin').call('by_ids', { ids: ids(6000) })).error).toMatchObject({ code: 'query_too_long' });
  });

  test('drops only the conditions whose optional inputs are absent', async () => {
    const sent = async (args) =>
      soqlOf(await h.as('admin').call('cases', args))
        .replace(/.*Case (.*)ORDER.*/, '$1')
        .trim();
    expect(await sent({})).toBe('');
    expect(await sent({ statuses: ['New'] })).toBe("WHERE (Status IN ('New'))");
    expect(await sent({ topic: '5%', statuses: ['New'] })).toBe("WHERE Subject LIKE '%5\\%%' AND (Status IN ('New'))");
  });

  test.each([[{ topic: '' }], [{ statuses: [] }], [{ statuses: ['Escalted'] }]])('refuses %j', async (args) => {
    expect(await h.as('admin').call('cases', args)).toMatchObject({ status: 'refused', error: { layer: 'input' } });
  });

  test('shows maxRows at a time', async () => {
    const first = await h.as('admin').call('cases');
    const second = await h.as('admin').call('cases', { cursor: first.id });
    expect(rowsOf(first)).toHaveLength(30);
    expect(second.text).toMatch(/^Case records 31-60 of \d+\./);
  });

  test('is withheld from a user who cannot see one of its fields', async () => {
    const { withheld } = await h.as('viewer').offer();
    expect(withheld).toContainEqual({ tool: 'revenue', reason: expect.objectContaining({ code: 'unknown_field' }) });
  });
});
