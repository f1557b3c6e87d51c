import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Call } from '../../src/core/call.ts';
import type { Bench } from '../frame/scenario.ts';
import { Http } from './http.ts';
import { StdioClient } from './mcp-client.ts';
import type { Org } from './org.ts';
import { type Env, inRepository, Program } from './program.ts';

export const BUILT_INS =
  `get_current_user list_objects describe_object get_picklist_values query_records aggregate_records
  search_records get_record get_related_records run_report create_records update_records upsert_records delete_records
  log_activity post_to_chatter send_email submit_for_approval`.split(/\s+/);

export const PROMPT = 'You help the support team work their cases.';

/** The agent `bench`, with budgets that are counted as ever but never run out. */
export function agent(tools: string[], more: object = {}): object {
  const budgets = { rowsReadPerDay: 1e12, recordsWrittenPerDay: 1e12, sendsPerDay: 1e12 };
  return { agent: 'bench', prompt: PROMPT, tools, budgets, ...more };
}

/** A fresh home for the built `reins` command, signed in as the org's admin. */
export class Home {
  readonly env: Env;
  readonly #bench: Bench;

  private constructor(bench: Bench, env: Env) {
    this.#bench = bench;
    this.env = env;
  }

  static async create(bench: Bench, org: Org, definitions: object[], env: Env = {}): Promise<Home> {
    const folder = bench.folder();
    const own = { REINS_HOME: folder, REINS_ORG_URL: org.url, REINS_ORG_TOKEN: org.users.admin.token };
    const home = new Home(bench, { ...own, REINS_RATE_LIMIT: '100000000', ...env });
    await home.apply(definitions);
    return home;
  }

  async apply(definitions: object[]): Promise<void> {
    const file = join(this.#bench.folder(), 'bench.yaml');
    writeFileSync(file, definitions.map((definition) => JSON.stringify(definition)).join('\n---\n'));
    await this.run('apply', file);
  }

  start(...args: string[]): Program {
    return Program.node(this.#bench, [inRepository('dist/cli.js'), ...args], this.env);
  }

  /** Runs a command to its end, and gives what it prints with `--json`. */
  async run<T = Call>(...args: string[]): Promise<T> {
    return JSON.parse(await this.start(...args, '--json').output());
  }

  mcp(): Promise<StdioClient> {
    return StdioClient.open(this.start('mcp', 'bench'));
  }

  async key(scopes: string): Promise<string> {
    return (await this.run<{ secret: string }>('keys', 'create', 'bench', '--scopes', scopes)).secret;
  }

  /** A client of the server at `url`, with a new key of these scopes. */
  async client(url: string, scopes: string): Promise<Http> {
    return new Http(this.#bench, url, await this.key(scopes));
  }

  async serve(key?: string): Promise<Server> {
    const token = key ?? (await this.key('call,chat'));
    const program = this.start('serve', '--port', '0', '--json');
    return new Server(program, new Http(this.#bench, (await program.ready()).url, token));
  }
}

export class Server {
  readonly program: Program;
  readonly http: Http;

  constructor(program: Program, http: Http) {
    this.program = program;
    this.http = http;
  }

  /** Throws unless the call succeeds or is held. */
  async call(tool: string, args: object): Promise<Call> {
    const call = await this.http.json<Call>('/api/agents/bench/calls', { tool, args });
    assert.ok(call.status === 'succeeded' || call.status === 'pending', call.text);
    return call;
  }

  /** One turn, read to its end, in a new conversation or the one given. */
  async chat(conversation?: string): Promise<{ id: string; events: string }> {
    const text = 'Which cases need attention?';
    const events = await (conversation
      ? this.http.text(`/api/conversations/${conversation}/messages`, { text })
      : this.http.text('/api/conversations', { agent: 'bench', text }));
    assert.ok(events.includes('escalate') && events.includes('"type":"done"'), events.slice(-500));
    return { id: JSON.parse(events.slice(events.indexOf('{'), events.indexOf('}') + 1)).id, events };
  }
}
