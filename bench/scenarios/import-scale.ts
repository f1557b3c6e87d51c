import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '../../src/core/call.ts';
import { median, timed } from '../frame/measure.ts';
import { atMost, ratioAtMost } from '../frame/row.ts';
import type { Bench, Scenario } from '../frame/scenario.ts';
import { contactsFile, IMPORT_CONTACTS, IMPORTED } from '../stage/contacts.ts';
import { Org } from '../stage/org.ts';
import { agent, Home } from '../stage/reins.ts';

export const importScale: Scenario = {
  name: 'import-scale',
  async run(bench) {
    const size = bench.long ? 1_000_000 : 100_000;
    const small = await importThroughServer(bench, 10_000);
    const large = await importThroughServer(bench, size);
    const smallName = 'at 10,000 rows';
    return [
      {
        work: `Upload, dry run and import of ${size.toLocaleString('en-US')} rows, through the server`,
        unit: 'µs a row',
        reins: large.microsPerRow,
        peer: { name: smallName, figure: small.microsPerRow },
        target: ratioAtMost(1.2),
      },
      {
        work: 'The same, peak memory',
        unit: 'MiB',
        reins: large.peak,
        peer: { name: smallName, figure: small.peak },
        target: atMost(400),
      },
      { work: "The same, another caller's median wait meanwhile", unit: 'ms', reins: median(large.waits) },
      {
        work: 'The same, their longest wait',
        unit: 'ms',
        reins: large.waits.reduce((a, b) => Math.max(a, b)),
        target: atMost(1000),
      },
    ];
  },
};

async function importThroughServer(
  bench: Bench,
  size: number,
): Promise<{ microsPerRow: number; peak: number; waits: number[] }> {
  const org = await Org.practice(bench);
  const home = await Home.create(bench, org, [IMPORT_CONTACTS, agent([IMPORT_CONTACTS.tool, 'get_current_user'])]);
  const server = await home.serve();
  const approver = await home.client(server.http.url, 'approve');
  const bytes = readFileSync(contactsFile(bench, size));
  // This call needs nothing of the org, which is itself busy with the import.
  const otherCall = (): Promise<unknown> => server.call('get_current_user', {});
  await otherCall();

  const importing = timed(async () => {
    const { handle } = await server.http.json<{ handle: string }>('/api/files?name=contacts.csv', bytes);
    const { id, card } = await server.call(IMPORT_CONTACTS.tool, { file: handle });
    const done = await approver.json<Call>(`/api/calls/${id}/approve`, { digest: card?.digest });
    assert.equal(done.status, 'succeeded', done.text);
  });
  const waits: number[] = [];
  const ended = importing.then(() => true);
  while (!(await Promise.race([ended, sleep(20)]))) waits.push(await timed(otherCall));
  assert.equal(await org.count(IMPORTED), size);
  return { microsPerRow: ((await importing) * 1000) / size, peak: server.program.mebibytes('peak'), waits };
}
