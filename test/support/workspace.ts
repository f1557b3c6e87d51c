import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { type PracticeOrg, startPracticeOrg } from '../../practice-org/index.ts';
import { connect } from '../../src/salesforce/connection.ts';
import { CLI, reins } from './cli.ts';
import { newHome } from './home.ts';

type User = keyof PracticeOrg['users'];

export type Workspace = Awaited<ReturnType<typeof startWorkspace>>;

/** A practice org and a home with these definitions applied, for tests that go through the command line. */
export async function startWorkspace(definitions: string, project?: string) {
  const org = await startPracticeOrg({ project });
  const folder = mkdtempSync(join(tmpdir(), 'reins-'));
  const home = await newHome(join(folder, 'home'));
  const env = (user: User) => ({ REINS_HOME: home, REINS_ORG_URL: org.url, REINS_ORG_TOKEN: org.users[user].token });
  const admin = connect({ url: org.url, tokens: { current: async () => org.users.admin.token } });
  const clients: Client[] = [];

  async function apply(yaml: string) {
    writeFileSync(join(folder, 'agents.yaml'), yaml);
    const { code, stderr } = await reins(['apply', join(folder, 'agents.yaml')], env('admin'));
    if (code !== 0) throw new Error(stderr);
  }

  await apply(definitions);
  return {
    org,
    folder,
    home,
    env,
    apply,
    /** The org's admin, past Reins. */
    admin,
    query: async (soql: string) => (await admin.reader().query(soql)).records,
    /** The official client, on a real `reins mcp` process. A `legacy` one opens with `initialize`. */
    async mcp(args: string[], user: User, mode: 'auto' | 'legacy' = 'auto') {
      const client = new Client({ name: 'test', version: '1.0.0' }, { versionNegotiation: { mode } });
      clients.push(client);
      const server = { command: process.execPath, args: [CLI, 'mcp', ...args], env: env(user) };
      await client.connect(new StdioClientTransport({ ...server, stderr: 'ignore' }));
      return client;
    },
    async close() {
      await Promise.all(clients.map((client) => client.close()));
      await org.close();
      rmSync(folder, { recursive: true });
    },
  };
}

/** An MCP result as the call that it stands for. */
export function callOf({ content, isError, _meta }) {
  return { ..._meta?.['reins/call'], text: content[0].text, isError };
}
