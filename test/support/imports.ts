import Papa from 'papaparse';
import { saveAttachment } from '../../src/store/attachments.ts';

/** YAML for the agent `test` and some import tools, each given as its settings by its name. */
export function importTools(tools) {
  const documents = Object.entries(tools).map(([tool, settings]) => ({
    tool,
    kind: 'file-mapping',
    description: `Import the rows of an attached file, as ${tool}. Does not delete records.`,
    ...settings,
  }));
  const agent = { agent: 'test', prompt: 'You import files.', tools: Object.keys(tools), audience: 'everyone' };
  return [...documents, agent].map((document) => JSON.stringify(document)).join('\n---\n');
}

/** Imports through a harness as one of its users. */
export function importer(harness, name = 'admin') {
  const user = harness.as(name);
  async function dryRun(tool, content, { fileName = 'list.csv', ...args } = {}) {
    const { handle } = await saveAttachment(harness.store, user.id, fileName, [Buffer.from(content)]);
    return user.call(tool, { file: handle, ...args });
  }
  async function text({ id }, kind) {
    let csv = '';
    for await (const piece of (await harness.gate.download(user.id, id, kind)).text) csv += piece;
    return csv;
  }
  return {
    ...user,
    dryRun,
    text,
    rows: async (call, kind) => Papa.parse(await text(call, kind), { header: true, skipEmptyLines: true }).data,
    async run(tool, content, args = undefined) {
      const held = await dryRun(tool, content, args);
      return held.status === 'pending' ? user.approve(held) : held;
    },
  };
}

/** CSV with `count` rows, made by `row` from their numbers. */
export function csvOf(header, count, row) {
  return `${header}\n${Array.from({ length: count }, (_, number) => row(number)).join('\n')}\n`;
}
