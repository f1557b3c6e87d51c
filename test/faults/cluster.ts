import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Agent, request } from 'undici';
import type { Bench } from '../../bench/frame/scenario.ts';
import { Postgres } from '../../bench/stage/postgres.ts';
import { type Env, Program } from '../../bench/stage/program.ts';
import type { PracticeOrg } from '../../practice-org/index.ts';
import { withReins } from '../../src/app/reins.ts';
import { readSettings } from '../../src/app/settings.ts';
import type { Engine } from '../../src/store/migrations/migration.ts';
import { signInAs } from '../support/sign-in.ts';
import { Tally } from './history.ts';

const DEFINITIONS = `
tool: import_contacts
kind: file-mapping
description: Create contacts from an attached list.
object: Contact
operation: insert
columns: { Name: LastName, Title: Title }
---
agent: desk
prompt: You keep the contacts in order.
audience: everyone
tools: [query_records, create_records, update_records, import_contacts]
budgets: { rowsReadPerDay: 1000000000, recordsWrittenPerDay: 1000000000 }`;

const REPLY_MS = 90_000;

export interface User {
  id: string;
  /** One for calling and chatting, and one for deciding and stopping. */
  keys: { agent: string; person: string };
}

export interface Node {
  index: number;
  home: string;
  /** Absent while it is down, as a load balancer would know. */
  url?: string | undefined;
  program?: Program;
}

/** Three nodes with a home each on one PostgreSQL, or two processes on one SQLite file. */
export class Cluster {
  readonly nodes: Node[];
  readonly users: User[] = [];
  /** What the nodes logged as errors, by message. */
  readonly errors = new Tally();
  /** How often a node ended without being told to. */
  deaths = 0;
  postgres: Postgres | undefined;
  readonly #bench: Bench;
  readonly #cli: string;
  readonly #env: Env;
  readonly #connections = new Agent({ headersTimeout: REPLY_MS, bodyTimeout: REPLY_MS });

  constructor(bench: Bench, cli: string, engine: Engine, env: Env) {
    this.#bench = bench;
    this.#cli = cli;
    this.#env = { ...env, REINS_ENCRYPTION_KEY: randomBytes(32).toString('hex'), REINS_RATE_LIMIT: '100000000' };
    const homes = engine === 'postgres' ? [1, 2, 3].map(() => bench.folder()) : Array(2).fill(bench.folder());
    this.nodes = homes.map((home, index) => ({ index, home }));
    bench.defer(() => this.#connections.destroy());
  }

  get home(): string {
    return this.nodes[0]?.home ?? '';
  }

  async install(engine: Engine, org: PracticeOrg, orgUrl: string): Promise<void> {
    if (engine === 'postgres') {
      this.postgres = await Postgres.start(this.#bench);
      this.#env.REINS_DATABASE_URL = this.postgres.url;
    }
    // They all meet the empty database together.
    await Promise.all(this.nodes.map((node) => this.start(node)));
    const as = (token: string): Env => ({ REINS_ORG_URL: orgUrl, REINS_ORG_TOKEN: token });
    const file = join(this.home, 'desk.yaml');
    writeFileSync(file, DEFINITIONS);
    await this.#run(['apply', file], as(org.users.admin.token)).output();
    const settings = readSettings({ ...this.#env, REINS_HOME: this.home, REINS_ORG_URL: orgUrl });
    for (const name of ['admin', 'rep'] as const) {
      const { id, token } = org.users[name];
      await withReins(settings, (reins) => signInAs(reins, name));
      const key = async (scopes: string): Promise<string> =>
        JSON.parse(await this.#run(['keys', 'create', 'faults', '--scopes', scopes], as(token)).output()).secret;
      const [agent, person] = await Promise.all([key('call,chat'), key(this.users[0] ? 'approve' : 'approve,admin')]);
      this.users.push({ id, keys: { agent, person } });
    }
  }

  async start(node: Node): Promise<void> {
    node.program = this.#run(['serve', '--port', '0'], { REINS_HOME: node.home });
    createInterface(node.program.child.stderr).on('line', (line) => this.#hear(line));
    node.url = (await node.program.ready()).url;
    node.program.child.on('exit', () => {
      if (node.url) this.deaths++;
      node.url = undefined;
    });
  }

  async end(node: Node, signal: 'SIGKILL' | 'SIGTERM'): Promise<void> {
    const { child } = node.program as Program;
    node.url = undefined;
    child.kill(signal);
    if (child.exitCode === null && child.signalCode === null) await once(child, 'exit');
  }

  /** A GET without a body, and otherwise a POST. The status is 0 when no whole reply came. */
  async ask(node: Node, key: string, path: string, body?: object | string): Promise<{ status: number; text: string }> {
    const isJson = typeof body === 'object';
    try {
      const reply = await request(node.url + path, {
        dispatcher: this.#connections,
        method: body === undefined ? 'GET' : 'POST',
        headers: { authorization: `Bearer ${key}`, ...(isJson && { 'content-type': 'application/json' }) },
        body: isJson ? JSON.stringify(body) : body,
      });
      return { status: reply.statusCode, text: await reply.body.text() };
    } catch {
      return { status: 0, text: '' };
    }
  }

  #run(args: string[], env: Env): Program {
    return Program.node(this.#bench, [this.#cli, ...args, '--json'], { ...this.#env, REINS_HOME: this.home, ...env });
  }

  #hear(line: string): void {
    const { level, msg, error } = line.startsWith('{') ? JSON.parse(line) : { level: 'error', msg: line, error: {} };
    if (level === 'error') this.errors.add(`× ${msg} ${error?.code ?? error?.message ?? ''}`);
  }
}
