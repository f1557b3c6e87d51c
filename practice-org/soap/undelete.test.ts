import { expect, test } from 'vitest';
import { useOrgApi } from '../../test/support/org-api.ts';

const { org, rep } = useOrgApi();

async function undelete(token, ...ids) {
  const response = await fetch(`${org().url}/services/Soap/u/66.0`, {
    method: 'POST',
    headers: { 'content-type': 'text/xml', soapaction: '""' },
    body: `<e:Envelope xmlns:e="http://schemas.xmlsoap.org/soap/envelope/" xmlns="urn:partner.soap.sforce.com">
      <e:Header><SessionHeader><sessionId>${token}</sessionId></SessionHeader></e:Header>
      <e:Body><undelete>${ids.map((id) => `<ids>${id}</ids>`).join('')}</undelete></e:Body></e:Envelope>`,
  });
  return [response.status, await response.text()];
}

test('restores a record with its children, and answers for each id', async () => {
  const account = await rep.create('Account', { Name: 'Short-lived' });
  const contact = await rep.create('Contact', { LastName: 'Child', AccountId: account });
  await rep.remove('Account', account);
  expect((await undelete(org().users.viewer.token, account))[1]).toContain('INSUFFICIENT_ACCESS_OR_READONLY');

  const [status, xml] = await undelete(org().users.rep.token, account, account);
  expect(status).toBe(200);
  expect(xml).toMatch(
    new RegExp(`<result><id>${account}</id><success>true</success></result><result>.*UNDELETE_FAILED`),
  );
  expect((await rep.get('Contact', contact)).AccountId).toBe(account);
  expect(org().ledger().at(-1)).toMatchObject({
    userId: org().users.rep.id,
    changes: [{ operation: 'undelete' }, { id: contact }],
  });
});

test('a dead session is a SOAP fault', async () => {
  const fault = [500, expect.stringContaining('sf:INVALID_SESSION_ID')];
  expect(await undelete('wrong')).toEqual(fault);
  org().fault({ kind: 'expired-token' });
  expect(await undelete(org().users.rep.token)).toEqual(fault);
});
