import { execFile } from 'node:child_process';
import { SECOND } from '../core/clock.ts';
import { ReinsError } from '../core/errors.ts';
import type { IssuedTokens } from './oauth.ts';

/** A login that the Salesforce CLI keeps. Reins never copies its refresh token: using one would end the CLI's own. */
export interface CliLogin {
  /** An alias or a username. Without one, the CLI's default org is meant. */
  org?: string | undefined;
  /** What the CLI needs of the environment, kept because an MCP host may start Reins with none. */
  env: Record<string, string>;
}

const NEEDED =
  /^(PATH|PATHEXT|HOME|USERPROFILE|(LOCAL)?APPDATA|SYSTEMROOT|COMSPEC|XDG_\w+|DBUS_SESSION_BUS_ADDRESS|SF(DX)?_\w+|(HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS)$/i;

export const CLI_TIMEOUT_MS = 60 * SECOND;

export function cliLogin(env: Record<string, string | undefined>, org?: string): CliLogin {
  const kept = Object.entries(env).flatMap(([name, value]) => (NEEDED.test(name) && value ? [[name, value]] : []));
  return { org, env: Object.fromEntries(kept) };
}

/** Has the CLI refresh its own login if need be, and lend the access token. */
export async function borrowToken(login: CliLogin): Promise<IssuedTokens & { username: string }> {
  const signal = AbortSignal.timeout(CLI_TIMEOUT_MS);
  const { username, instanceUrl, accessToken } = await sf(['org', 'display'], login, signal);
  // Newer releases print a notice in the token's place, and have a command of their own for it.
  const token = /^00D\S+$/.test(accessToken ?? '')
    ? accessToken
    : (await sf(['org', 'auth', 'show-access-token'], { ...login, org: username }, signal)).accessToken;
  if (!username || !instanceUrl || !token) throw unusable('It printed no access token.');
  return { username, instanceUrl, accessToken: token };
}

function sf(words: string[], { org, env }: CliLogin, signal: AbortSignal): Promise<Record<string, string | undefined>> {
  // On Windows sf is a batch file, which only a shell can start.
  const shell = process.platform === 'win32';
  if (shell && org && !/^[\w@.+' -]+$/.test(org)) throw unusable(`"${org}" is no alias or username.`);
  const target = org ? [`--target-org=${shell ? `"${org}"` : org}`] : [];
  return new Promise((resolve, reject) => {
    execFile('sf', [...words, ...target, '--json'], { env, signal, shell }, (error, stdout) => {
      const printed = parse(stdout);
      if (!error && printed?.result) resolve(printed.result);
      else if (error?.code === 'ENOENT') reject(unusable('There is no "sf" on the PATH.'));
      else reject(unusable(printed?.message ?? 'It gave no answer.'));
    }).stdin?.end();
  });
}

function parse(stdout: string): { result?: Record<string, string>; message?: string } | undefined {
  try {
    return JSON.parse(stdout);
  } catch {
    return undefined;
  }
}

function unusable(reason: string): ReinsError {
  return new ReinsError(
    'reins',
    'sf_cli_unusable',
    `The Salesforce CLI has no login that Reins can use. ${reason.replace(/00D\w+!\S+/g, '…')}`,
    'Run "sf org login web --alias NAME", then "reins login --org NAME".',
  );
}
