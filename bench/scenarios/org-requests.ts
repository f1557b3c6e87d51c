import assert from 'node:assert/strict';
import { atMost } from '../frame/row.ts';
import type { Scenario } from '../frame/scenario.ts';
import { casesQuery, Org } from '../stage/org.ts';
import { communityServer, queryCases } from '../stage/peers.ts';
import { agent, Home } from '../stage/reins.ts';

export const orgRequests: Scenario = {
  name: 'org-requests',
  async run(bench) {
    const org = await Org.mock(bench);
    const home = await Home.create(bench, org, [agent(['query_records', 'update_records'])]);
    const reins = await home.serve();
    const approver = await home.client(reins.http.url, 'approve');
    const peer = await communityServer(bench, 'answerai', org);

    /** The second time, so that caches are warm. */
    const warm = async (work: () => Promise<unknown>): Promise<number> => {
      await work();
      return org.requestsFor(work);
    };
    const cases = await org.query(casesQuery(25));
    let edits = 0;
    const update = async (send: (records: object[]) => Promise<unknown>): Promise<number> => {
      const requests = await warm(() => {
        edits++;
        return send(cases.map(({ Id }) => ({ Id, Description: `Edit ${edits}`, Subject: `Edit ${edits}` })));
      });
      assert.equal(await org.count(`Case WHERE Subject = 'Edit ${edits}'`), 25);
      return requests;
    };

    return [
      {
        work: 'A warm read',
        unit: 'org requests',
        reins: await warm(() => reins.call('query_records', { soql: casesQuery(50) })),
        peer: { name: 'answerai', figure: await warm(() => queryCases(peer, 50)) },
        limit: { name: 'the query', figure: 1 },
        target: atMost(1),
      },
      {
        work: 'Updating 25 records, with preview and conflict check',
        unit: 'org requests',
        reins: await update(async (records) => {
          const { id, card } = await reins.call('update_records', { object: 'Case', records });
          await approver.json(`/api/calls/${id}/approve`, { digest: card?.digest });
        }),
        peer: {
          name: 'answerai, with neither',
          figure: await update((records) =>
            peer.call('salesforce_dml_records', { operation: 'update', objectName: 'Case', records }),
          ),
        },
        target: atMost(3),
      },
    ];
  },
};
