import assert from 'node:assert/strict';
import { alternate, pluck, timed } from '../frame/measure.ts';
import { type Row, ratioAtMost } from '../frame/row.ts';
import type { Scenario } from '../frame/scenario.ts';
import { contactsFile, IMPORT_CONTACTS, IMPORTED } from '../stage/contacts.ts';
import { Org } from '../stage/org.ts';
import { salesforceCli } from '../stage/peers.ts';
import { agent, Home } from '../stage/reins.ts';

export const importSpeed: Scenario = {
  name: 'import-speed',
  async run(bench) {
    const org = await Org.practice(bench);
    const sf = await salesforceCli(bench, org);
    /** Each gets ready, untimed, and gives the import to time. */
    const contenders = {
      async reins(file: string) {
        const home = await Home.create(bench, org, [IMPORT_CONTACTS, agent([IMPORT_CONTACTS.tool])]);
        return async () => home.run('approve', (await home.run('call', 'bench', 'import_contacts', '--file', file)).id);
      },
      sf: async (file: string) => () =>
        sf('data', 'upsert', 'bulk', '-s', 'Contact', '-i', 'External_Id__c', '-f', file, '--wait', '10'),
    };

    const rows: Row[] = [];
    for (const size of [1000, 10_000, 100_000]) {
      const file = contactsFile(bench, size);
      const rounds = size < 100_000 || bench.long ? Math.min(bench.rounds, 3) : 1;
      const samples = await alternate({ rounds }, contenders, async (prepare) => {
        const work = await prepare(file);
        await org.reset();
        const orgBefore = org.program.cpuMs();
        const seconds = (await timed(work)) / 1000;
        const orgSeconds = (org.program.cpuMs() - orgBefore) / 1000;
        const requests = (await org.http.json<unknown[]>('/practice/requests')).length;
        assert.equal(await org.count(IMPORTED), size);
        return { seconds, orgSeconds, requests };
      });
      const name = '`sf data upsert bulk`';
      rows.push(
        {
          work: `Dry run and import of ${size.toLocaleString('en-US')} rows, from the command line`,
          unit: 's',
          reins: pluck(samples.reins, 'seconds'),
          peer: { name, figure: pluck(samples.sf, 'seconds') },
          limit: { name: "the org's CPU time for the peer", figure: pluck(samples.sf, 'orgSeconds') },
          target: ratioAtMost(0.5),
        },
        {
          work: 'The same',
          unit: 'org requests',
          reins: pluck(samples.reins, 'requests'),
          peer: { name: 'with no dry run or conflict check', figure: pluck(samples.sf, 'requests') },
        },
      );
    }
    return rows;
  },
};
