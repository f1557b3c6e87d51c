import { describe, expect, test } from 'vitest';
import { DATA, useOrgApi } from '../../test/support/org-api.ts';

const { org, admin, rep } = useOrgApi();
const typed = (type, rows) => rows.map((row) => ({ attributes: { type }, ...row }));
const codes = ({ body }) => body.map(({ success, errors }) => (success ? 'ok' : errors[0].statusCode));
const statuses = ({ body }) => body.compositeResponse.map(({ httpStatusCode }) => httpStatusCode);
const sub = (referenceId, method, path, body, httpHeaders) => ({
  referenceId,
  method,
  url: DATA + path,
  body,
  httpHeaders,
});
const LONG_AGO = { 'If-Unmodified-Since': 'Mon, 01 Jan 2001 00:00:00 GMT' };

test('versions, tokens and methods', async () => {
  const stranger = { authorization: 'Bearer wrong' };
  expect((await admin.send('GET', '/services/data/', undefined, stranger)).body).toContainEqual({
    label: "Winter '27",
    url: '/services/data/v68.0',
    version: '68.0',
  });
  expect((await admin.send('GET', '/services/data/v30.0/limits')).status).toBe(410);
  expect(await admin.send('GET', '/limits', undefined, stranger)).toMatchObject({
    status: 401,
    code: 'INVALID_SESSION_ID',
  });
  expect(await admin.send('GET', '/services/oauth2/userinfo', undefined, stranger)).toMatchObject({
    status: 403,
    body: 'Bad_OAuth_Token',
  });
  expect((await rep.send('GET', '/services/oauth2/userinfo')).body.user_id).toBe(org().users.rep.id);
  expect((await admin.send('PUT', '/sobjects/Account', {})).status).toBe(405);
  expect((await admin.send('POST', '/sobjects/Account', '{')).code).toBe('JSON_PARSER_ERROR');
  expect((await admin.send('POST', '/sobjects/Account', '{}', { 'content-type': 'text/plain' })).status).toBe(415);
});

test('a describe that has not changed is not sent again', async () => {
  const { headers } = await rep.send('GET', '/sobjects/Account/describe');
  const again = (since) => rep.send('GET', '/sobjects/Account/describe', undefined, { 'If-Modified-Since': since });
  expect((await again(headers.get('last-modified'))).status).toBe(304);
  expect((await again(LONG_AGO['If-Unmodified-Since'])).status).toBe(200);
});

test('an update honours If-Unmodified-Since', async () => {
  const id = await admin.create('Account', { Name: 'Zeta' });
  const patch = async (headers) =>
    (await admin.send('PATCH', `/sobjects/Account/${id}`, { Site: 'Lab' }, headers)).status;
  expect(await patch(LONG_AGO)).toBe(412);
  expect(await patch({ 'If-Unmodified-Since': '2027-01-02' })).toBe(400);
  const { LastModifiedDate, Site } = await admin.get('Account', id);
  expect(Site).toBeNull();
  expect(await patch({ 'If-Unmodified-Since': new Date(LastModifiedDate).toUTCString() })).toBe(204);
});

test('every seed record is older than the first edit', async () => {
  const soql = `SELECT Id FROM Opportunity WHERE LastModifiedDate > ${new Date(Date.now() - 30_000).toISOString()}`;
  expect(await admin.rows(soql)).toEqual([]);
});

test('an upsert creates, updates, or lists its several matches', async () => {
  const upsert = (path) => admin.send('PATCH', `/sobjects/Contact/${path}`, { LastName: 'Zed' });
  expect((await upsert('External_Id__c/K?updateOnly=true')).status).toBe(404);
  expect(await upsert('External_Id__c/a%2Fb')).toMatchObject({ status: 201, body: { created: true } });
  expect(await upsert('External_Id__c/A%2FB')).toMatchObject({ status: 200, body: { created: false } });
  expect((await upsert('Title/x')).status).toBe(404);
  const twin = { LastName: 'Twin', Email: 'twin@example.com' };
  const ids = [await admin.create('Contact', twin), await admin.create('Contact', twin)];
  expect(await upsert('Email/twin@example.com')).toMatchObject({
    status: 300,
    body: ids.map((id) => `${DATA}/sobjects/Contact/${id}`),
  });
});

test('results come in pages, children too, and only to the user who asked', async () => {
  const AccountId = await admin.create('Account', { Name: 'Zeta' });
  const records = typed('Contact', Array(125).fill({ LastName: 'Paged', AccountId }));
  for (const _ of [1, 2]) await admin.send('POST', '/composite/sobjects', { records });
  const small = { 'Sforce-Query-Options': 'batchSize=200' };
  const contacts = (await admin.query("SELECT Id FROM Contact WHERE LastName = 'Paged'", small)).body;
  const children = (await admin.query(`SELECT (SELECT Id FROM Contacts) FROM Account WHERE Id = '${AccountId}'`, small))
    .body.records[0].Contacts;
  for (const first of [contacts, children]) {
    expect(first).toMatchObject({ totalSize: 250, done: false, records: { length: 200 } });
    const second = (await admin.send('GET', first.nextRecordsUrl)).body;
    expect(second.done).toBe(true);
    expect(new Set([...first.records, ...second.records].map(({ Id }) => Id)).size).toBe(250);
    expect((await rep.send('GET', first.nextRecordsUrl)).code).toBe('INVALID_QUERY_LOCATOR');
  }
});

describe('Collections', () => {
  const records = typed('Account', [{ Name: 'Zeta', External_Id__c: 'Z' }, {}]);

  test('rows fail alone, or together under allOrNone', async () => {
    const together = await admin.send('POST', '/composite/sobjects', { allOrNone: true, records });
    expect(codes(together)).toEqual(['ALL_OR_NONE_OPERATION_ROLLED_BACK', 'REQUIRED_FIELD_MISSING']);
    expect(org().ledger()).toEqual([]);
    expect(codes(await admin.send('POST', '/composite/sobjects', { records }))).toEqual([
      'ok',
      'REQUIRED_FIELD_MISSING',
    ]);
    expect(org().ledger()).toMatchObject([{ changes: [{ operation: 'create', values: { Name: 'Zeta' } }] }]);
  });

  test('a request that is wrong as a whole writes nothing', async () => {
    const send = async (rows) =>
      (await admin.send('POST', '/composite/sobjects', { records: typed('Account', rows) })).code;
    expect(await send(Array(201).fill({ Name: 'a' }))).toBe('EXCEEDED_ID_LIMIT');
    expect(await send([{ Name: 'a' }, { Name: 'b', AnnualRevenue: 'lots' }])).toBe('JSON_PARSER_ERROR');
    expect(org().ledger()).toEqual([]);
  });

  test('a key that is given twice fails both rows', async () => {
    const rows = typed(
      'Account',
      ['k', 'K', 'other'].map((key) => ({ Name: 'a', External_Id__c: key })),
    );
    const reply = await admin.send('PATCH', '/composite/sobjects/Account/External_Id__c', { records: rows });
    expect(codes(reply)).toEqual(['DUPLICATE_VALUE', 'DUPLICATE_VALUE', 'ok']);
  });
});

describe('Composite', () => {
  const parent = sub('a', 'POST', '/sobjects/Account', { Name: 'Zeta' });

  test('later subrequests use earlier replies, and all make one ledger entry', async () => {
    const compositeRequest = [
      parent,
      sub('c', 'POST', '/sobjects/Contact', { LastName: 'Zed', AccountId: '@{a.id}' }),
      sub('x', 'GET', '/sobjects/Account/@{none.id}'),
    ];
    expect(statuses(await admin.send('POST', '/composite', { compositeRequest }))).toEqual([201, 201, 400]);
    const [{ changes }, ...more] = org().ledger();
    expect(more).toEqual([]);
    expect(changes[1].values.AccountId).toBe(changes[0].id);
  });

  test.each([
    ['a failed precondition', sub('b', 'PATCH', '/sobjects/Account/@{a.id}', { Site: 'x' }, LONG_AGO), 412],
    ['a failed row', sub('b', 'POST', '/composite/sobjects', { records: typed('Account', [{ Name: 'a' }, {}]) }), 200],
  ])('under allOrNone, %s takes everything back', async (_, failing, status) => {
    const reply = await admin.send('POST', '/composite', { allOrNone: true, compositeRequest: [parent, failing] });
    expect(statuses(reply)).toEqual([400, status]);
    expect(reply.body.compositeResponse[0].body[0].errorCode).toBe('PROCESSING_HALTED');
    expect(await admin.rows("SELECT Id FROM Account WHERE Name IN ('Zeta', 'a')")).toEqual([]);
    expect(org().ledger()).toEqual([]);
  });

  test.each([
    [26, '/sobjects/Account'],
    [6, '/query?q=SELECT+Id+FROM+User'],
  ])('%i subrequests for %s are one too many', async (count, path) => {
    const send = (length) =>
      admin.send('POST', '/composite', {
        compositeRequest: Array.from({ length }, (_, n) => sub(`r${n}`, 'GET', path)),
      });
    expect((await send(count - 1)).status).toBe(200);
    expect((await send(count)).code).toBe('LIMIT_EXCEEDED');
  });
});
