import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { OrgClient } from '../../src/salesforce/client.ts';
import { problemFromRow } from '../../src/salesforce/problems.ts';
import { readJsonFiles } from './data.ts';

const recorded = readJsonFiles('recorded/errors');
const refusals = recorded.filter(({ response: { body } }) => body[0]?.errorCode || body.error);
const rowFailures = recorded.filter(({ response: { body } }) => body[0]?.success === false);

let answer;
let client;
const server = createServer((_, response) => {
  response.writeHead(answer.status, { 'content-type': 'application/json' }).end(JSON.stringify(answer.body));
});

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  client = new OrgClient(new URL(`http://127.0.0.1:${server.address().port}`), { current: async () => 'token' });
});
afterAll(() => {
  server.close();
  server.closeAllConnections();
});

test.each(refusals)('the client reads $file as a refusal, with its code and reason', async ({ response }) => {
  // A fixture has no status.
  answer = { status: response.status ?? 400, body: response.body };
  const [{ errorCode, error, message, error_description, fields = [] }] = [response.body].flat();
  const problem = { code: errorCode ?? error, layer: 'salesforce' };
  const reason = (message ?? error_description).split('\n').at(-1).replace(/\s+/g, ' ');

  await expect(client.read({ path: '/limits' })).rejects.toMatchObject({ status: answer.status, problem });
  const written = await client.send({ method: 'POST', path: '/sobjects/Account', body: {} });
  expect(written).toMatchObject({ outcome: 'rejected', status: answer.status, problem });
  for (const part of [reason, ...fields]) expect(written.problem.message).toContain(part);
});

test.each(rowFailures)('the client reads each failed row of $file', async ({ response: { body } }) => {
  answer = { status: 200, body };
  const written = await client.send({ method: 'POST', path: '/composite/sobjects', body: {} });
  expect(written.outcome).toBe('answered');
  expect(written.body.map(({ errors }) => problemFromRow(errors))).toMatchObject(
    body.map(({ errors: [{ statusCode, message }] }) => ({
      code: statusCode,
      message: expect.stringContaining(message),
    })),
  );
});

test('the client reads a list of several matches as a refusal', async () => {
  answer = { status: 300, body: recorded.find(({ file }) => file.includes('upsert-multiple')).response.body };
  const written = await client.send({ method: 'PATCH', path: '/sobjects/Account/Key__c/1', body: {} });
  expect(written).toMatchObject({ outcome: 'rejected', problem: { code: 'MULTIPLE_CHOICES' } });
});

test('only the replies of Bulk jobs and of Composite Graph are not covered above', () => {
  const others = recorded.filter((entry) => !refusals.includes(entry) && !rowFailures.includes(entry));
  expect(others.filter(({ file }) => !/bulk|jobs|graph|upsert-multiple/.test(file))).toEqual([]);
});
