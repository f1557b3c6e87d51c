import { createMcpHandler } from '@modelcontextprotocol/server';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { useHarness } from '../../test/support/harness.ts';
import { answerPlainCall } from './plain-call.ts';
import { createMcpServer } from './server.ts';

const harness = useHarness({ definitions: '{ agent: test, tools: [get_current_user] }' });

const envelope = (version, capabilities = {}) => ({
  'io.modelcontextprotocol/protocolVersion': version,
  'io.modelcontextprotocol/clientCapabilities': capabilities,
});
const mostly = (usual, ...others) =>
  fc.oneof({ weight: 4, arbitrary: fc.constant(usual) }, { weight: 1, arbitrary: fc.constantFrom(...others) });

const requests = fc.constantFrom('2026-07-28', '2025-11-25').chain((version) => {
  const modern = version === '2026-07-28';
  return fc.record({
    headers: fc.record({
      'mcp-protocol-version': mostly(version, '2026-07-28', '2025-06-18', '2099-01-01', undefined),
      'mcp-method': mostly('tools/call', 'tools/list', undefined),
      'mcp-name': mostly('get_current_user', 'other', undefined),
    }),
    id: mostly(1, 'a', null, 1.5),
    params: fc.record({
      name: mostly('get_current_user', 7),
      arguments: mostly({}, undefined, [], 'text'),
      _meta: mostly(modern ? envelope(version) : undefined, {}, envelope('2099-01-01'), envelope(version, 'wrong')),
    }),
  });
});

test('whatever is answered without the SDK is answered as the SDK would', async () => {
  const options = { gate: harness.gate, userId: harness.org.users.admin.id, agent: 'test' };
  const sdk = createMcpHandler(() => createMcpServer(options));
  const answered = new Set();
  const property = fc.asyncProperty(requests, async ({ headers: own, id, params }) => {
    // With one key, both get the same call.
    const _meta = { ...params._meta, 'reins/key': 'same' };
    const message = JSON.parse(
      JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { ...params, _meta } }),
    );
    const usual = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    const headers = Object.entries({ ...usual, ...own }).filter(([, value]) => value);
    const request = new Request('http://127.0.0.1/mcp/test', { method: 'POST', headers });
    const direct = await answerPlainCall(request, message, options);
    if (!direct) return;
    answered.add(own['mcp-protocol-version']);
    const expected = await (await sdk.fetch(request, { parsedBody: message })).text();
    expect(await direct.json()).toEqual(JSON.parse(expected.slice(expected.indexOf('{'))));
  });
  await fc.assert(property, { numRuns: 200 });
  await sdk.close();
  expect([...answered]).toEqual(expect.arrayContaining(['2026-07-28', '2025-11-25']));
});
