import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import type { Program } from '../../bench/stage/program.ts';
import type { MockModel } from '../support/mock-model.ts';
import type { Cluster, Node } from './cluster.ts';
import type { Dice } from './dice.ts';
import type { History } from './history.ts';
import type { Wire } from './wire.ts';

const FAMILIES = { write: 55, read: 12, model: 10, process: 23 };
const OF_PROCESSES = { kill: 8, killMidSend: 2, shutDown: 3, freeze: 3, database: 5 };
/** Long enough for a send's lease to run out while its node is still alive. */
const PAST_A_LEASE_MS = 18_000;

/** Injects faults. Those of processes come one at a time, so that the cluster is never down for good. */
export class Mischief {
  readonly #cluster: Cluster;
  readonly #wire: Wire;
  readonly #model: MockModel;
  readonly #history: History;
  #underWay: Promise<unknown> | undefined;

  constructor(cluster: Cluster, wire: Wire, model: MockModel, history: History) {
    this.#cluster = cluster;
    this.#wire = wire;
    this.#model = model;
    this.#history = history;
  }

  inject(dice: Dice): void {
    const family = dice.weighted(FAMILIES);
    if (family === 'model') this.#ofModel(dice);
    else if (family === 'process' && !this.#underWay) this.ofProcess(dice, dice.weighted(OF_PROCESSES));
    else this.#ofOrg(dice, family === 'read' ? 'read' : 'write');
  }

  /** A failure here, such as a node that does not start again, ends the run. */
  ofProcess(dice: Dice, kind: keyof typeof OF_PROCESSES): void {
    const before = this.#underWay;
    const work = async (): Promise<void> => {
      await before;
      await this[kind](dice.pick(this.#cluster.nodes), dice);
      await sleep(500);
      if (this.#underWay === mine) this.#underWay = undefined;
    };
    const mine = work();
    mine.catch(() => {});
    this.#underWay = mine;
  }

  async calm(): Promise<void> {
    await this.#underWay;
    await this.#wire.calm();
  }

  async kill(node: Node): Promise<void> {
    await this.#count('kill -9', () => this.#cluster.end(node, 'SIGKILL'), node);
    await this.#cluster.start(node);
  }

  /** Waits until several replies are held up, so that the node is all but sure to die in the middle of a send. */
  async killMidSend(node: Node): Promise<void> {
    const stall = { on: 'write', kind: 'stall', afterCommit: true, ms: 4000 } as const;
    for (let count = 0; count < 6; count++) this.#wire.arm(stall);
    for (let tries = 0; tries < 100 && this.#wire.isArmed(stall); tries++) await sleep(50);
    await this.kill(node);
  }

  /** No excuse for an approval that the node has taken: it must let the send finish. */
  async shutDown(node: Node): Promise<void> {
    this.#history.faults.add('shutdown');
    await this.#cluster.end(node, 'SIGTERM');
    await this.#cluster.start(node);
  }

  /** A short freeze is no excuse. A long one is for its own node, and for all if it holds the lock of a SQLite file. */
  async freeze(node: Node, dice: Dice): Promise<void> {
    const [{ child }, { url }] = [node.program as Program, node];
    const isLong = dice.percent(15);
    child.kill('SIGSTOP');
    node.url = undefined;
    if (isLong) {
      const holdsLock = !this.#cluster.postgres && isLocked(join(node.home, 'reins.db'));
      await this.#count('freeze past a lease', () => sleep(PAST_A_LEASE_MS), holdsLock ? undefined : node);
    } else {
      this.#history.faults.add('freeze');
      await sleep(dice.between(200, 1500));
    }
    child.kill('SIGCONT');
    node.url = url;
  }

  database(node: Node, dice: Dice): Promise<void> {
    const { postgres, home } = this.#cluster;
    const ms = dice.between(200, 1500);
    if (postgres) return this.#count('database crash', () => postgres.crash(ms));
    if (dice.percent(25)) return this.#count('database locked', () => lock(join(home, 'reins.db'), ms));
    return this.#count('disk refuses writes', () => refuseWrites(node, ms), node);
  }

  #count(kind: string, work: () => Promise<unknown>, node?: Node): Promise<void> {
    this.#history.faults.add(kind);
    return this.#history.during(work, node?.index);
  }

  #ofOrg(dice: Dice, on: 'read' | 'write'): void {
    const kind = dice.weighted({ stall: 3, drop: 3, '503': 3, '429': 1, late: on === 'write' ? 1 : 0 });
    const afterCommit = on === 'write' && kind !== '429' && kind !== 'late' && dice.percent(60);
    this.#wire.arm({ on, kind, afterCommit, ms: dice.between(100, 2000) });
  }

  #ofModel(dice: Dice): void {
    const kind = dice.pick(['stall', 'drop', 'end-early', 'error'] as const);
    this.#model.script(() => {
      this.#history.faults.add(`model ${kind}`);
      return kind === 'error' ? { error: { status: 500, message: 'Overloaded' } } : { text: 'One moment', fault: kind };
    });
  }
}

async function lock(path: string, ms: number): Promise<void> {
  const database = new DatabaseSync(path, { timeout: 10_000 });
  database.exec('begin immediate');
  await sleep(ms);
  database.close();
}

function isLocked(path: string): boolean {
  const database = new DatabaseSync(path, { timeout: 1000 });
  try {
    database.exec('begin immediate');
    return false;
  } catch {
    return true;
  } finally {
    database.close();
  }
}

/** With a file size limit of nothing, each of the node's writes fails as on a full disk. */
async function refuseWrites({ program }: Node, ms: number): Promise<void> {
  const limit = (size: string): unknown => execFileSync('prlimit', [`--pid=${program?.child.pid}`, `--fsize=${size}:`]);
  limit('0');
  await sleep(ms);
  limit('unlimited');
}
