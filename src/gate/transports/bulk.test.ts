import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { useHarness } from '../../../test/support/harness.ts';
import { csvOf, importer, importTools } from '../../../test/support/imports.ts';
import { MINUTE } from '../../core/clock.ts';
import { Gate } from '../gate.ts';
import { matchResults } from './bulk-rows.ts';

const accounts = {
  object: 'Account',
  operation: 'insert',
  columns: { Name: 'Name', Phone: 'Phone', Revenue: 'AnnualRevenue' },
};
const leads = {
  object: 'Lead',
  operation: 'insert',
  columns: { Name: 'LastName' },
  fixed: { Company: 'Bulk', LeadSource: 'Web' },
};
const harness = useHarness({
  definitions: importTools({
    accounts,
    despite_alerts: { ...accounts, duplicateAlerts: 'allow' },
    by_name: { ...accounts, operation: 'upsert', matchKey: 'Name' },
    leads: { ...leads, campaign: 'Descaling Webinar' },
    assigned: { ...leads, assignmentRules: true },
  }),
});
const admin = () => importer(harness);
const count = async (from) => (await harness.reader().query(`SELECT COUNT() FROM ${from}`)).totalSize;
const jobs = () =>
  harness.org.requests().filter(({ method, path }) => method === 'POST' && path.endsWith('/jobs/ingest'));

/** A file large enough for Bulk API, of which only `rows` are sent. That keeps these tests quick. */
function large(header, rows, row) {
  return csvOf(`${header},Other`, 2001, (number) =>
    number < rows ? `${row(number)},` : `${header.replace(/\w+/g, '')},x`,
  );
}
const ACCOUNTS = large('Name,Phone,Revenue', 250, (number) => `Bulk ${number},555 ${number},${number}`);

test('gives each row its own result, though some fail and some are identical', async () => {
  const row = (number) =>
    number % 50 === 7 ? `Bulk ${number},,-1` : number < 3 ? '"Twin, ""A""",,' : `Bulk ${number},,5`;
  const done = await admin().run('accounts', large('Name,Phone,Revenue', 250, row));
  expect([done.status, jobs().length]).toEqual(['partial', 1]);
  const report = (await admin().rows(done, 'report')).filter(({ Result }) => Result !== 'rejected');
  const failed = report.filter(({ Result }) => Result === 'failed');
  expect(failed.map(({ Line }) => Number(Line))).toEqual([9, 59, 109, 159, 209]);
  expect(failed[0].Reason).toMatch(/^FIELD_CUSTOM_VALIDATION_EXCEPTION: .*\(fields: AnnualRevenue\)$/);
  const names = new Map((await harness.query('SELECT Id, Name FROM Account')).map(({ Id, Name }) => [Id, Name]));
  const created = report.filter(({ Result }) => Result === 'created');
  expect(new Set(created.map(({ Id }) => Id)).size).toBe(245);
  expect(created.map(({ Id }) => names.get(Id))).toEqual(
    created.map(({ Line }) => (Line < 5 ? 'Twin, "A"' : `Bulk ${Line - 2}`)),
  );
});

test('leaves a field alone for an empty cell, and clears it for #N/A', async () => {
  await admin().run('by_name', ACCOUNTS);
  const changes = large('Name,Phone,Revenue', 250, (number) => `Bulk ${number},${number % 2 ? '#N/A,' : ',#N/A'}`);
  expect([(await admin().run('by_name', changes)).status, jobs().length]).toEqual(['succeeded', 2]);
  expect(
    await harness.query(`SELECT Phone, AnnualRevenue FROM Account WHERE Name IN ('Bulk 1', 'Bulk 2') ORDER BY Name`),
  ).toMatchObject([
    { Phone: null, AnnualRevenue: 1 },
    { Phone: '555 2', AnnualRevenue: null },
  ]);
});

test('matches results whose values Salesforce respelled, and none that fit no row', () => {
  const rows = [
    { after: { Name: 'a', Amount: 5, At: '2027-04-03T09:30:00Z' } },
    { after: { Name: 'A', Amount: 5, At: '2027-04-03T09:30:00Z' } },
    { after: { Name: 'b', Amount: 6 } },
  ];
  const step = { operation: 'create', rows };
  const echo = (name) =>
    `"sf__Id","sf__Created",At,Amount,Name\n3,true,,6.0,${name}\n2,true,2027-04-03T09:30:00Z,5,A\n1,true,2027-04-03T09:30:00.000+0000,5.0,a\n`;
  expect(matchResults(step, echo('b'), '').map(({ id }) => id)).toEqual(['1', '2', '3']);
  expect(matchResults(step, echo('c'), '')).toBeUndefined();
});

describe.each([
  ['small', 3, csvOf],
  ['large', 210, large],
])('a %s file', (_, rows, fileOf) => {
  test.each([
    ['leads', 0],
    ['assigned', rows],
  ])('runs assignment rules only when told to: %s', async (tool, assigned) => {
    expect(
      (
        await admin().run(
          tool,
          fileOf('Name', rows, (number) => `Lead ${number}`),
        )
      ).status,
    ).toBe('succeeded');
    expect(await count(`Lead WHERE Company = 'Bulk' AND Owner.Name = 'Inbound Leads'`)).toBe(assigned);
    expect(await count(`CampaignMember WHERE Lead.Company = 'Bulk'`)).toBe(rows - assigned);
  });

  test.each([
    ['accounts', 1],
    ['despite_alerts', 2],
  ])('saves past a duplicate alert only when told to: %s', async (tool, copies) => {
    await admin().run(
      tool,
      fileOf('Name,Phone,Revenue', rows, (number) => (number ? `B${number},,` : 'Café Aurora,+55 11 5550 0010,')),
    );
    expect(await count(`Account WHERE Name = 'Café Aurora'`)).toBe(copies);
  });
});

describe('a job that is cut short', () => {
  /** A second gate on the same store, whose every request passes through `intercept`. */
  function gateWith(intercept) {
    const connections = async (userId) => {
      const connection = await harness.connections(userId);
      return {
        ...connection,
        send: (request, observe) => intercept(request, (sent = request) => connection.send(sent, observe)),
      };
    };
    return new Gate({ store: harness.store, connections });
  }
  const LOST = { outcome: 'unknown', problem: { code: 'org_timeout', layer: 'salesforce', message: 'No reply.' } };

  test.each([
    ['POST', 'failed', 0],
    ['PUT', 'failed', 0],
    ['PATCH', 'succeeded', 250],
  ])('is never in doubt when the reply to its %s is lost', async (method, status, records) => {
    const held = await admin().dryRun('accounts', ACCOUNTS);
    const gate = gateWith(async (request, send) => {
      const reply = await send();
      return request.method === method ? LOST : reply;
    });
    expect((await gate.approve(admin().id, held.id)).status).toBe(status);
    expect(await count(`Account WHERE Name LIKE 'Bulk %'`)).toBe(records);
  });

  test.each([
    ['POST', 2],
    ['PUT', 2],
    ['PATCH', 1],
  ])('is finished by another process, once, when its own hangs after the %s', async (method, jobCount) => {
    const held = await admin().dryRun('accounts', ACCOUNTS);
    let wake;
    const gate = gateWith(async (request, send) => {
      const reply = await send();
      if (request.method === method && !wake) await new Promise((resolve) => (wake = resolve));
      return reply;
    });
    const zombie = gate.approve(admin().id, held.id);
    await vi.waitUntil(() => wake, { interval: 5, timeout: 20_000 });
    harness.advance(MINUTE);
    await harness.gate.recover();
    wake();
    await zombie;
    expect([(await admin().get(held)).status, jobs().length]).toEqual(['succeeded', jobCount]);
    expect(await count(`Account WHERE Name LIKE 'Bulk %'`)).toBe(250);
  });

  describe('with a second one behind it', () => {
    /** The first job creates 210 accounts, and the second changes the 250 that are there. */
    async function twoJobs() {
      await admin().run('by_name', ACCOUNTS);
      return admin().dryRun(
        'by_name',
        large('Name,Phone,Revenue', 460, (number) => `Bulk ${number},777,`),
      );
    }
    const reached = () => count(`Account WHERE Phone = '777'`);
    /** Runs `work` once, when the first job has been closed and before Reins hears so. */
    function duringFirst(work) {
      let once = work;
      return gateWith(async (request, send) => {
        const reply = await send();
        if (request.method === 'PATCH') [once] = [undefined, await once?.()];
        return reply;
      });
    }

    test("rechecks the second's rows only when the first has ended", async () => {
      const held = await twoJobs();
      const [{ Id }] = await harness.query(`SELECT Id FROM Account WHERE Name = 'Bulk 7'`);
      const edit = { method: 'PATCH', path: `/sobjects/Account/${Id}`, body: { Phone: 'Mine' } };
      const gate = duringFirst(async () => {
        await sleep(100);
        await (await harness.connections(admin().id)).send(edit);
      });
      const done = await gate.approve(admin().id, held.id);
      expect([done.status, await reached(), await count(`Account WHERE Phone = 'Mine'`)]).toEqual(['partial', 459, 1]);
    });

    test('records the first and starts no second after a stop', async () => {
      const held = await twoJobs();
      const target = { by: admin().id, scope: 'tool', target: 'by_name' };
      const done = await duringFirst(() => harness.gate.stop(target)).approve(admin().id, held.id);
      await harness.gate.resume(target);
      const created = (await admin().rows(done, 'report')).filter(({ Result }) => Result === 'created');
      expect([done.status, await reached(), created.length, jobs().length]).toEqual(['partial', 210, 210, 2]);
    });

    test('is recorded by another process, and not sent again, when its own hangs before it has done so', async () => {
      const held = await twoJobs();
      let wake;
      const gate = gateWith(async (request, send) => {
        if (request.method === 'POST' && jobs().length === 2) await new Promise((resolve) => (wake = resolve));
        return send();
      });
      const zombie = gate.approve(admin().id, held.id);
      await vi.waitUntil(() => wake, { interval: 5, timeout: 20_000 });
      harness.advance(MINUTE);
      await harness.gate.recover();
      wake();
      await zombie;
      expect([
        (await admin().get(held)).status,
        await reached(),
        await count(`Account WHERE Name LIKE 'Bulk %'`),
      ]).toEqual(['succeeded', 460, 460]);
    });
  });

  test("fails every row with Salesforce's reason when the whole job fails", async () => {
    const held = await admin().dryRun('accounts', ACCOUNTS);
    const gate = gateWith((request, send) =>
      send(request.method === 'PUT' ? { ...request, body: request.body.replace('Phone', 'Gone__c') } : request),
    );
    const { status, error } = await gate.approve(admin().id, held.id);
    expect([status, error.code, error.message]).toEqual([
      'failed',
      'bulk_job_ended',
      expect.stringContaining('Gone__c'),
    ]);
  });

  test('sends no further batch after a stop, and lists the rows that were left', async () => {
    const held = await admin().dryRun(
      'accounts',
      csvOf('Name,Phone,Revenue', 205, (number) => `Bulk ${number},,`),
    );
    const target = { by: admin().id, scope: 'tool', target: 'accounts' };
    const gate = gateWith(async (_, send) => {
      await harness.gate.stop(target);
      return send();
    });
    const done = await gate.approve(admin().id, held.id);
    await harness.gate.resume(target);
    expect([done.status, await count(`Account WHERE Name LIKE 'Bulk %'`)]).toEqual(['partial', 200]);
    expect((await admin().rows(done, 'rejected')).map(({ Name }) => Name)).toEqual(
      [200, 201, 202, 203, 204].map((n) => `Bulk ${n}`),
    );
  });
});

test('a user without View All Data may run assignment rules too', async () => {
  const done = await importer(harness, 'rep').run(
    'assigned',
    large('Name', 210, (number) => `Lead ${number}`),
  );
  expect([done.status, await count(`Lead WHERE Company = 'Bulk' AND Owner.Name = 'Inbound Leads'`)]).toEqual([
    'succeeded',
    210,
  ]);
});

test('runs two imports into one object in turn, so that the second sees the keys of the first', async () => {
  const first = await admin().dryRun('by_name', ACCOUNTS);
  const second = await admin().dryRun('by_name', ACCOUNTS.replace('555 0', '555 00'));
  const done = await Promise.all([admin().approve(first), admin().approve(second)]);
  expect(done.map(({ status }) => status).sort()).toEqual(['failed', 'succeeded']);
  expect(await count(`Account WHERE Name LIKE 'Bulk %'`)).toBe(250);
});
