import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Bench } from '../frame/scenario.ts';
import { StdioClient } from './mcp-client.ts';
import { API, CASE_FIELDS, type Org } from './org.ts';
import { inRepository, Program } from './program.ts';

const COMMUNITY_SERVERS = { tsmztech: '@tsmztech/mcp-server-salesforce', answerai: '@answerai/salesforce-mcp' };

export type CommunityServer = keyof typeof COMMUNITY_SERVERS;

/** A path in a folder that has a lock file of its own, whose packages are installed on first use. */
export function installed(folder: string, path: string): string {
  const cwd = inRepository(folder);
  if (!existsSync(join(cwd, 'node_modules'))) {
    execFileSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd, stdio: 'inherit' });
  }
  return join(cwd, path);
}

/** Signs in with a password, their default, which the mock org accepts. */
export function communityServer(bench: Bench, name: CommunityServer, org: Org): Promise<StdioClient> {
  const entry = installed('bench/peers', `node_modules/${COMMUNITY_SERVERS[name]}/dist/index.js`);
  const env = { SALESFORCE_INSTANCE_URL: org.url, SALESFORCE_USERNAME: 'admin', SALESFORCE_PASSWORD: 'mock' };
  return StdioClient.open(Program.node(bench, [entry], env));
}

/** What `casesQuery` asks, as the community servers take it. */
export function queryCases(server: StdioClient, limit: number): Promise<string> {
  return server.call('salesforce_query_records', {
    objectName: 'Case',
    fields: CASE_FIELDS,
    orderBy: 'CaseNumber',
    limit,
  });
}

/** Salesforce's CLI, signed in to `org` with its admin's token. It runs a command to its end, and gives the result. */
export async function salesforceCli(bench: Bench, org: Org): Promise<<T>(...args: string[]) => Promise<T>> {
  const entry = installed('checks', 'node_modules/@salesforce/cli/bin/run.js');
  const env = { HOME: bench.folder(), SF_USE_GENERIC_UNIX_KEYCHAIN: 'true', SF_ACCESS_TOKEN: org.users.admin.token };
  const sf = async <T>(...args: string[]): Promise<T> =>
    JSON.parse(await Program.node(bench, [entry, ...args, '--json'], env).output()).result;
  await sf('org', 'login', 'access-token', '--instance-url', org.url, '--set-default', '--no-prompt');
  return sf;
}

/** An MCP server over HTTP whose one tool, `query_records`, forwards a query to `org`. */
export function bareServer(bench: Bench, org: Org): Program {
  return Program.node(bench, [
    inRepository('bench/mocks/bare-mcp.js'),
    `${org.url}${API}/query`,
    org.users.admin.token,
  ]);
}
