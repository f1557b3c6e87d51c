import { expect, test } from 'vitest';
import { problemFromOrg, problemFromRow } from './problems.ts';

test("keeps Salesforce's code, message and fields, and adds a next step", () => {
  const body = [{ errorCode: 'REQUIRED_FIELD_MISSING', message: 'Faltam campos', fields: ['LastName'] }];
  expect(problemFromOrg(400, body)).toEqual({
    code: 'REQUIRED_FIELD_MISSING',
    layer: 'salesforce',
    message: 'Faltam campos (fields: LastName)',
    next: 'Supply the missing fields and try again.',
  });
});

test('removes an Apex stack trace', () => {
  const message = 'No stock\n\nClass.ns.Stock.take: line 12, column 1\nTrigger.OnOrder: line 3, column 1';
  expect(problemFromRow([{ statusCode: 'UNKNOWN_EXCEPTION', message }]).message).toBe('No stock');
});

test('shows no web page, wherever it comes', () => {
  const page = '<!DOCTYPE html><html><body>secret</body></html>';
  for (const body of [page, [{ errorCode: 'X', message: page }]])
    expect(problemFromOrg(414, body).message).not.toContain('secret');
});

test('names the row that failed, not those rolled back with it', () => {
  const rows = ['ALL_OR_NONE_OPERATION_ROLLED_BACK', 'STRING_TOO_LONG'].map((statusCode) => ({
    errors: [{ statusCode, message: 'm' }],
  }));
  expect(problemFromOrg(400, rows).code).toBe('STRING_TOO_LONG');
});
