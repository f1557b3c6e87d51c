import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Call } from '../../src/core/call.ts';
import { timed } from '../frame/measure.ts';
import type { Row } from '../frame/row.ts';
import type { Bench, Scenario } from '../frame/scenario.ts';
import { caseTools } from '../stage/chat.ts';
import { contactsFile, IMPORT_CONTACTS } from '../stage/contacts.ts';
import { casesQuery, Org, WAN_MS } from '../stage/org.ts';
import { bareServer } from '../stage/peers.ts';
import { agent, Home } from '../stage/reins.ts';

const described = { description: 'Do the one thing that the name says, to one record. Does nothing else.' };

const TOOLS = [
  ...caseTools(1),
  { tool: 'set_subject', kind: 'record-action', object: 'Case', operation: 'update', fields: { Subject: {} } },
  IMPORT_CONTACTS,
  { tool: 'account_summary', kind: 'flow', flow: 'Account_Summary', category: 'read', effects: [] },
  { tool: 'register_machines', kind: 'apex-class', class: 'RegisterMachines', processesFile: true, effects: ['write'] },
  { tool: 'summarize_case', kind: 'prompt-template', template: 'Summarize_Case' },
].map((tool) => ({ ...described, ...tool }));

/** A warm call of each kind over the API, with a distant org. An action is approved at once. */
export const kinds: Scenario = {
  name: 'kinds',
  async run(bench) {
    const org = await Org.mock(bench);
    const home = await Home.create(bench, org, TOOLS);
    await addRemoteQuery(bench, org, home);
    await home.apply([agent([...TOOLS.map(({ tool }) => tool), 'get_record', 'remote_query'])]);
    const server = await home.serve();
    const approver = await home.client(server.http.url, 'approve');
    const id = (await org.query(casesQuery(1)))[0]?.Id;
    const accountId = (await org.query('SELECT Id FROM Account LIMIT 1'))[0]?.Id;
    const upload = async (text: string): Promise<string> =>
      (await server.http.json<{ handle: string }>('/api/files?name=list.csv', Buffer.from(text))).handle;
    const contacts = readFileSync(contactsFile(bench, 10), 'utf8');

    /** Each round's arguments differ, so that no action is a repeat or changes nothing. */
    const calls: Record<string, (round: number) => Promise<[string, object]>> = {
      'A built-in read': async () => ['get_record', { id }],
      '`soql-template`': async () => ['cases_0', { status: 'Closed' }],
      '`record-action`, planned and sent': async (round) => ['set_subject', { id, Subject: `Round ${round}` }],
      '`file-mapping` of 10 rows, planned and sent': async (round) => [
        'import_contacts',
        { file: await upload(contacts.replaceAll('bench-', `round${round}-`)) },
      ],
      '`apex-class`, planned and sent': async (round) => [
        'register_machines',
        { accountId, file: await upload(`Serial Number,Model\nBENCH-${round},Wren\n`) },
      ],
      '`flow`, declared a read': async () => ['account_summary', { accountId }],
      '`prompt-template`': async () => ['summarize_case', { Case: id }],
      '`mcp`, through a server on loopback': async () => ['remote_query', { soql: casesQuery(5) }],
    };
    const finish = async (tool: string, args: object): Promise<void> => {
      let call = await server.call(tool, args);
      if (call.status === 'pending') {
        call = await approver.json<Call>(`/api/calls/${call.id}/approve`, { digest: call.card?.digest });
      }
      assert.equal(call.status, 'succeeded', call.text);
    };

    await org.delay(WAN_MS);
    const rows: Row[] = [];
    for (const [work, callOf] of Object.entries(calls)) {
      const times: number[] = [];
      for (let round = 0; round <= bench.rounds; round++) {
        const [tool, args] = await callOf(round);
        times.push(await timed(() => finish(tool, args)));
      }
      const limit = { name: 'one round trip', figure: WAN_MS };
      rows.push({ work: `${work}, the org ${WAN_MS} ms away`, unit: 'ms', reins: times.slice(1), limit });
    }
    return rows;
  },
};

async function addRemoteQuery(bench: Bench, org: Org, home: Home): Promise<void> {
  const { url } = await bareServer(bench, org).ready();
  writeFileSync(join(String(home.env.REINS_HOME), 'mcp-servers.json'), JSON.stringify({ privateOrigins: [url] }));
  await home.run('servers', 'add', 'bare', url);
  await home.run('servers', 'pick', 'bare', 'query_records', '--as', 'remote_query', '--category', 'read');
}
