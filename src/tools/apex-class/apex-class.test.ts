import { expect, it, onTestFinished } from 'vitest';
import { metadata, writeProject } from '../../../test/support/dx-project.ts';
import { startHarness } from '../../../test/support/harness.ts';

const TYPED_REQUEST = `
  public class Line { @InvocableVariable public String sku; }
  public class Request {
    @InvocableVariable public Integer count;
    @InvocableVariable public Date due;
    @InvocableVariable public List<Id> accountIds;
    @InvocableVariable public Account draft;
    @InvocableVariable public Line line;
  }`;

/** Each class: its API version, its sharing, its code, and whether it runs in system mode. */
const CLASSES = {
  Current: [67, 'with sharing', "// without sharing\nString text = 'SYSTEM_MODE';", 'no'],
  Older: [66, 'with sharing', '// WITH USER_MODE\n', 'yes'],
  OlderInPart: [66, 'with sharing', 'insert as user new Account();', 'unknown'],
  Unshared: [67, 'without sharing', '', 'yes'],
  Elevated: [67, 'with sharing', 'insert as system new Account();', 'yes'],
};

const STAND_INS = {
  Current: '(input) => ({ output: JSON.stringify(input) })',
  Older: "() => { throw new Error('Out of stock\\nClass.Older.run: line 9, column 1'); }",
};

const names = Object.keys(CLASSES);

async function start() {
  const files = {};
  for (const [name, [version, sharing, code]] of Object.entries(CLASSES)) {
    const method = `@InvocableMethod public static List<String> run(List<Request> requests) { ${code} return null; }`;
    files[`app/classes/${name}.cls`] = `public ${sharing} class ${name} { ${TYPED_REQUEST} ${method} }`;
    files[`app/classes/${name}.cls-meta.xml`] = metadata({ apiVersion: version });
  }
  for (const [name, code] of Object.entries(STAND_INS)) files[`stand-ins/${name}.ts`] = `export default ${code}`;
  const tools = names.map((name) => `{ tool: ${name}, kind: apex-class, class: ${name}, description: A test tool. }`);
  const definitions = [...tools, `{ agent: test, tools: [${names}] }`].join('\n---\n');
  const harness = await startHarness({ project: writeProject(files), definitions });
  onTestFinished(() => harness.close());
  return harness;
}

it("tells system mode from a class's version and code, not from its comments or strings", async () => {
  const h = await start();
  const { tools } = await h.as('admin').offer();
  const modes = names.map((name) => tools.find((tool) => tool.name === name).reach.systemMode);
  expect(modes).toEqual(Object.values(CLASSES).map((row) => row[3]));
});

it('passes numbers, dates, lists of ids, records and Apex-defined values in their types', async () => {
  const h = await start();
  const { id } = await h.write('POST', '/sobjects/Account', { Name: 'Acme' });
  const draft = { Name: 'Draft', attributes: { type: 'User' } };
  const args = { count: '3', due: '2027-03-01', accountIds: [id.slice(0, 15)], draft, line: { sku: 'A-1' } };
  const call = await h.as('admin').act('Current', args);
  expect(JSON.parse(call.text.split('\n').at(-1))).toEqual({
    ...args,
    count: 3,
    accountIds: [id],
    draft: { Name: 'Draft', attributes: { type: 'Account' } },
  });
});

it('is unknown after an exception, which comes with HTTP 400, and shows no trace', async () => {
  const h = await start();
  const call = await h.as('admin').act('Older', { count: 1 });
  expect(call).toMatchObject({ status: 'unknown', text: expect.stringContaining('Out of stock') });
  expect(call.text).not.toContain('line 9');
  expect((await h.as('admin').call('Older', { count: 1 })).status).toBe('refused');
});
