import { type PracticeOrg, ProjectError, startPracticeOrg } from '../../../practice-org/index.ts';
import { ReinsError } from '../../core/errors.ts';
import type { Invocation } from '../command.ts';
import { wholeNumber } from '../options.ts';
import { lines, styled, type Text, table } from '../text.ts';

const DEFAULT_PORT = 4100;

export async function run({
  options,
  out,
  interrupted,
}: Invocation<[], { port?: string; project?: string }>): Promise<number> {
  const port = wholeNumber('--port', options.port, 0, 65535) ?? DEFAULT_PORT;
  const org = await startPracticeOrg({ project: options.project, port }).catch((error) => {
    throw explained(error, port);
  });
  const ended = interrupted();
  const { url, users, skipped } = org;
  for (const { path, reason } of skipped) out.note(styled('dim', `Skipped ${path}: ${reason}`));
  out.result({ url, users, skipped }, welcome(org));
  await ended;
  await org.close();
  return 0;
}

function explained(error: NodeJS.ErrnoException, port: number): unknown {
  if (error instanceof ProjectError) {
    return new ReinsError('input', 'invalid_project', error.message, 'Fix that file, or check --project.');
  }
  if (error.syscall !== 'listen') return error;
  const reason = error.code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${error.code})`;
  return new ReinsError('input', 'port_unavailable', `Port ${port} ${reason}.`, 'Pass --port 0 to pick a free one.');
}

function welcome({ url, users }: PracticeOrg): Text {
  const rows = Object.entries(users).map(([role, { username, token }]) => [role, username, token]);
  return lines([
    [styled('bold', `The practice org is at ${url}`), '. It forgets every change when you stop it with Ctrl-C.'],
    '',
    table(['User', 'Username', 'Token'], rows),
    '',
    'To act as its admin, run this in another terminal:',
    `  export REINS_ORG_URL=${url} REINS_ORG_TOKEN='${users.admin.token}'`,
    // A home serves one org for good, so the practice org must not be the first to use the main one.
    '  export REINS_HOME=~/.reins/profiles/practice',
  ]);
}
