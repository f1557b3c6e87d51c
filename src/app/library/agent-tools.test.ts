import { expect, test } from 'vitest';
import { useHarness } from '../../../test/support/harness.ts';
import { agentTools } from './agent-tools.ts';

const harness = useHarness({
  definitions: `
agent: test
prompt: "{{record.LastName}}, {{record.Email}}, {{record.Title}}"
access:
  Contact: { operations: [read], fields: [LastName], masked: [Email] }
`,
});

test("the prompt merges only what the agent's access leaves open", async () => {
  const contact = { LastName: 'Vega', Email: 'vega@example.com', Title: 'Buyer' };
  const { id: recordId } = await harness.write('POST', '/sobjects/Contact', contact);
  const tools = await agentTools(harness, { ...harness.as('admin').session, recordId });
  expect(await tools.prompt()).toContain('"Vega", "(masked)", (not available)');
});
