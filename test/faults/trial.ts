import { setTimeout as sleep } from 'node:timers/promises';
import type { Bench } from '../../bench/frame/scenario.ts';
import { type PracticeOrg, startPracticeOrg } from '../../practice-org/index.ts';
import { MINUTE } from '../../src/core/clock.ts';
import type { Engine } from '../../src/store/migrations/migration.ts';
import { openStore, type Store } from '../../src/store/store.ts';
import { type MockModel, startMockModel } from '../support/mock-model.ts';
import { Cluster } from './cluster.ts';
import { Dice } from './dice.ts';
import { type Evidence, gather, UNDER_WAY } from './evidence.ts';
import { History, type Tally } from './history.ts';
import { Mischief } from './mischief.ts';
import { Wire } from './wire.ts';
import { Action, type Stage } from './workload.ts';

const CALLERS = 12;
/** For leases to run out, and for other nodes to finish what was left. */
const RECOVERY_MS = 1.5 * MINUTE;

export interface Trial {
  engine: Engine;
  /** The path of the built command. */
  cli: string;
  seed: number;
  /** It goes on until it has had both of these, or its time is up. */
  actions: number;
  faults: number;
  minutes: number;
}

/** Sets a cluster up, works it under faults, lets it recover, and gives what happened. */
export async function runTrial(bench: Bench, trial: Trial): Promise<{ evidence: Evidence; logged: Tally }> {
  const history = new History();
  const org = await startPracticeOrg();
  bench.defer(() => org.close());
  const model = await startModel(bench);
  const wire = await Wire.start(bench, org.url, history);
  const cluster = new Cluster(bench, trial.cli, trial.engine, { ...model.env('compatible'), REINS_MODEL_TIMEOUT: '2' });
  await cluster.install(trial.engine, org, wire.url);
  const mischief = new Mischief(cluster, wire, model, history);
  await work({ cluster, history, spareContact: spareContacts(org), stopping: false }, mischief, trial);
  await mischief.calm();
  const store = await openStore({ home: cluster.home, databaseUrl: cluster.postgres?.url });
  bench.defer(() => store.close());
  await recovery(store);
  await wire.calm();
  return { evidence: await gather(history, org, store, cluster.deaths), logged: cluster.errors };
}

async function work(stage: Stage, mischief: Mischief, { seed, actions, faults, minutes }: Trial): Promise<void> {
  const { history } = stage;
  const deadline = Date.now() + minutes * MINUTE;
  let [begun, injected] = [0, 0];
  const caller = async (): Promise<void> => {
    while ((history.actions.total < actions || history.faults.total < faults) && Date.now() < deadline) {
      // A few more than were asked for, since some never meet a request.
      while (injected < (history.actions.total * faults * 1.05) / actions) {
        const dice = new Dice(seed, `fault ${++injected}`);
        // However short the run, it has both of these.
        if (injected === 5 || injected === 15) mischief.ofProcess(dice, injected === 5 ? 'killMidSend' : 'database');
        else mischief.inject(dice);
      }
      await new Action(stage, new Dice(seed, `action ${++begun}`), begun).run();
    }
  };
  const progress = setInterval(() => console.log(`  ${history.actions.total} actions so far`), MINUTE);
  await Promise.all(Array.from({ length: CALLERS }, caller)).finally(() => clearInterval(progress));
}

async function startModel(bench: Bench): Promise<MockModel> {
  const model = await startMockModel({ record: false });
  bench.defer(() => model.close());
  model.otherwise(({ body }) => {
    const [, message, reply] = body.messages as { content: string }[];
    const records = /\[.*\]/.exec(message?.content ?? '')?.[0];
    return reply
      ? 'Noted.'
      : { calls: [{ name: 'create_records', args: `{"object":"Contact","records":${records}}` }] };
  });
  return model;
}

function spareContacts(org: PracticeOrg): Stage['spareContact'] {
  const taken = new Set<string>();
  return (userId) => {
    const entry = org.ledger().findLast((made) => {
      const [first] = made.changes;
      return made.userId === userId && first?.operation === 'create' && !taken.has(first.id);
    });
    const id = entry?.changes[0]?.id;
    if (id) taken.add(id);
    return id;
  };
}

async function recovery({ db }: Store): Promise<void> {
  const underWay = db.selectFrom('calls').select('id').where('status', 'in', UNDER_WAY).limit(1);
  const deadline = Date.now() + RECOVERY_MS;
  while ((await underWay.executeTakeFirst()) && Date.now() < deadline) await sleep(500);
}
