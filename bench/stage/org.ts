import assert from 'node:assert/strict';
import type { Bench } from '../frame/scenario.ts';
import { Http } from './http.ts';
import { inRepository, Program } from './program.ts';
import { writeProject } from './project.ts';

export const API = '/services/data/v66.0';

/** A usual round trip to Salesforce, in milliseconds. */
export const WAN_MS = 80;

export const CASE_FIELDS = ['Id', 'CaseNumber', 'Subject', 'Status', 'Priority', 'Account.Name'];

export function casesQuery(limit: number): string {
  return `SELECT ${CASE_FIELDS.join(', ')} FROM Case ORDER BY CaseNumber LIMIT ${limit}`;
}

interface Listening {
  url: string;
  users: Record<'admin' | 'rep' | 'support' | 'viewer', { id: string; token: string }>;
}

/** An org in a process of its own, as its admin sees it. */
export class Org {
  readonly url: string;
  readonly users: Listening['users'];
  readonly http: Http;
  readonly program: Program;

  private constructor(bench: Bench, program: Program, { url, users }: Listening) {
    this.url = url;
    this.users = users;
    this.program = program;
    this.http = new Http(bench, url, users.admin.token);
  }

  /** The practice org with the demo's data, which does all the work of each request. */
  static async practice(bench: Bench): Promise<Org> {
    const program = Program.node(bench, [inRepository('dist/cli.js'), 'practice-org', '--port', '0', '--json']);
    return new Org(bench, program, await program.ready());
  }

  /** Answers a read that it has seen before from memory, so that the caller is what is timed. */
  static async mock(bench: Bench): Promise<Org> {
    const project = bench.folder();
    writeProject(project);
    const args = [inRepository('dist/cli.js'), 'practice-org', '--port', '0', '--json', '--project', project];
    const { url, users } = await Program.node(bench, args).ready<Listening>();
    const program = Program.node(bench, [inRepository('bench/mocks/org.js'), url, users.admin.token, users.admin.id]);
    return new Org(bench, program, { ...(await program.ready()), users });
  }

  async query<T = Record<string, string>>(soql: string): Promise<T[]> {
    return (await this.http.json<{ records: T[] }>(`${API}/query?${new URLSearchParams({ q: soql })}`)).records;
  }

  async count(from: string): Promise<number> {
    const path = `${API}/query?${new URLSearchParams({ q: `SELECT COUNT() FROM ${from}` })}`;
    return (await this.http.json<{ totalSize: number }>(path)).totalSize;
  }

  async insert(type: string, rows: object[]): Promise<void> {
    for (let at = 0; at < rows.length; at += 200) {
      const records = rows.slice(at, at + 200).map((row) => ({ attributes: { type }, ...row }));
      const results = await this.http.json<{ success: boolean }[]>(`${API}/composite/sobjects`, { records });
      assert.deepEqual(
        results.filter(({ success }) => !success),
        [],
      );
    }
  }

  /** Takes a practice org back to its first data, with an empty log of requests. */
  async reset(): Promise<void> {
    await this.http.text('/practice/reset', {});
  }

  /** How many requests reach a mock org during `work`. */
  async requestsFor(work: () => Promise<unknown>): Promise<number> {
    const before = await this.http.json<number>('/mock/requests');
    await work();
    return (await this.http.json<number>('/mock/requests')) - before;
  }

  /** From now on a mock org holds each request this long. */
  async delay(ms: number): Promise<void> {
    await this.http.text(`/mock/delay?ms=${ms}`);
  }
}
