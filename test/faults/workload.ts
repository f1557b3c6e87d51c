import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '../../src/core/call.ts';
import type { Cluster, Node, User } from './cluster.ts';
import type { Dice } from './dice.ts';
import type { History, Write } from './history.ts';

const KINDS = { read: 280, create: 400, update: 130, import: 30, chat: 50, stop: 5 };
/** So that even a short run has a few. */
const STOP_EVERY = 100;
const DECISIONS = { approve: 66, race: 10, deny: 10, 'deny and approve': 4, 'wrong digest': 5, leave: 5 };

export interface Stage {
  cluster: Cluster;
  history: History;
  /** Takes the id of a contact that this user made, and that nothing else will change. */
  spareContact(userId: string): string | undefined;
  /** Whether a stop is being set or lifted. */
  stopping: boolean;
}

/** One action of one user. Each of its requests goes to any node. */
export class Action {
  readonly #stage: Stage;
  readonly #dice: Dice;
  readonly #name: string;
  readonly #isStop: boolean;
  readonly #user: User;

  constructor(stage: Stage, dice: Dice, number: number) {
    this.#stage = stage;
    this.#dice = dice;
    this.#isStop = number % STOP_EVERY === 30;
    this.#name = `W${number}`;
    this.#user = dice.pick(stage.cluster.users);
  }

  /** Only what Reins took on is counted, so that an outage does not use the run up. */
  async run(): Promise<void> {
    const kind = this.#isStop ? 'stop' : this.#dice.weighted(KINDS);
    if (await this[kind]()) this.#stage.history.actions.add(kind);
    else await sleep(100);
  }

  async read(): Promise<boolean> {
    const soql = `SELECT Name FROM Account LIMIT ${this.#dice.between(1, 20)}`;
    return (await this.#call('query_records', { soql }))?.status === 'succeeded';
  }

  async create(): Promise<boolean> {
    const write = this.#write('create', this.#dice.pick([1, 1, 1, 3]));
    return this.#decide(
      write,
      await this.#call('create_records', { object: 'Contact', records: [...write.rows.values()] }),
    );
  }

  async update(): Promise<boolean> {
    const Id = this.#stage.spareContact(this.#user.id);
    if (!Id) return false;
    const write = Object.assign(this.#write('update', 1), { recordId: Id });
    const records = [...write.rows.values()].map((values) => ({ Id, ...values }));
    return this.#decide(write, await this.#call('update_records', { object: 'Contact', records }));
  }

  /** One request, several, or a Bulk job. */
  async import(): Promise<boolean> {
    const size = Number(this.#dice.weighted({ 20: 30, 450: 9, 2100: 1 }));
    const write = Object.assign(this.#write('create', size), { isJob: true });
    const csv = ['Name,Title', ...[...write.rows.values()].map(({ LastName, Title }) => `${LastName},${Title}`)];
    const file = await this.#json<{ handle: string }>('agent', '/api/files?name=people.csv', csv.join('\n'));
    return file !== undefined && this.#decide(write, await this.#call('import_contacts', { file: file.handle }));
  }

  /** The model proposes the records that the message names. The chat pauses on one node, and goes on at another. */
  async chat(): Promise<boolean> {
    const { cluster } = this.#stage;
    const write = this.#write('create', 1);
    const message = { agent: 'desk', text: JSON.stringify([...write.rows.values()]) };
    const events = await cluster.ask(this.#node(), this.#user.keys.agent, '/api/conversations', message);
    const id = /"id":"(\w+)"/.exec(events.text)?.[1];
    const calls = id ? await this.#json<Call[]>('agent', `/api/calls?conversationId=${id}`) : [];
    if (!(await this.#decide(write, calls?.[0]))) return false;
    await cluster.ask(this.#node(), this.#user.keys.agent, `/api/conversations/${id}/resume`, {});
    return true;
  }

  async stop(): Promise<boolean> {
    const stage = this.#stage;
    if (stage.stopping) return false;
    stage.stopping = true;
    const targets = { all: undefined, agent: 'desk', tool: 'create_records', user: this.#user.id };
    const [scope, target] = this.#isStop ? ['all'] : this.#dice.pick(Object.entries(targets));
    const ask = (path: string, body: object): Promise<{ status: number }> =>
      stage.cluster.ask(this.#node(), stage.cluster.users[0]?.keys.person ?? '', path, body);
    const acknowledged = (await ask('/api/stop', { scope, target, reason: this.#name })).status === 200;
    if (acknowledged) stage.history.stops.push(this.#name);
    await sleep(this.#dice.between(0, 300) + (this.#isStop ? 200 : 0));
    for (let tries = 0; tries < 600 && (await ask('/api/resume', { scope, target })).status !== 200; tries++)
      await sleep(100);
    stage.stopping = false;
    return acknowledged;
  }

  #write(operation: Write['operation'], count: number): Write {
    const name = this.#name;
    const marks = Array.from({ length: count }, (_, row) => `${name}-${row}`);
    const rows = new Map(marks.map((mark) => [mark, { LastName: mark, Title: `Title of ${name}` }]));
    const write = { name, userId: this.#user.id, operation, rows, approvals: [] };
    this.#stage.history.writes.set(name, write);
    return write;
  }

  async #decide(write: Write, call: Call | undefined): Promise<boolean> {
    if (call?.status !== 'pending') return false;
    Object.assign(write, { callId: call.id, digest: call.card?.digest });
    const approve = (): Promise<void> => this.#approve(write);
    const deny = (): Promise<unknown> => this.#callAt('person', `/api/calls/${call.id}/deny`, {});
    const decision = this.#dice.weighted(DECISIONS);
    if (decision === 'approve') await approve();
    if (decision === 'race') await Promise.all([approve(), approve()]);
    if (decision === 'deny') await deny();
    if (decision === 'deny and approve') await Promise.all([deny(), approve()]);
    if (decision === 'wrong digest') await this.#callAt('person', `/api/calls/${call.id}/approve`, { digest: 'other' });
    return true;
  }

  /** A person whose approval got no answer presses the button again. */
  async #approve(write: Write, tries = 2): Promise<void> {
    const [node, from] = [this.#node(), Date.now()];
    const call = await this.#callAt('person', `/api/calls/${write.callId}/approve`, { digest: write.digest }, node);
    write.approvals.push({ node: node.index, from, to: Date.now(), acknowledged: call !== undefined });
    if (!call && tries > 1) await this.#approve(write, tries - 1);
  }

  #call(tool: string, args: object): Promise<Call | undefined> {
    return this.#callAt('agent', '/api/agents/desk/calls', { tool, args });
  }

  async #callAt(key: keyof User['keys'], path: string, body: object, node?: Node): Promise<Call | undefined> {
    const call = await this.#json<Call>(key, path, body, node);
    if (call) this.#stage.history.told.push({ id: call.id, status: call.status });
    return call;
  }

  async #json<T>(
    key: keyof User['keys'],
    path: string,
    body?: object | string,
    node = this.#node(),
  ): Promise<T | undefined> {
    const { status, text } = await this.#stage.cluster.ask(node, this.#user.keys[key], path, body);
    return status === 200 ? JSON.parse(text) : undefined;
  }

  #node(): Node {
    const { nodes } = this.#stage.cluster;
    const up = nodes.filter(({ url }) => url);
    return this.#dice.pick(up.length > 0 ? up : nodes);
  }
}
