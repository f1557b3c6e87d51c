import { attachFile } from '../../app/attach.ts';
import { asUser } from '../../app/reins.ts';
import { isError } from '../../core/call.ts';
import { printCall } from '../call-text.ts';
import type { Invocation } from '../command.ts';
import { invalidUsage } from '../options.ts';

interface Options {
  args?: string;
  file?: string;
  record?: string;
  key?: string;
}

export function run({
  args: [agent, tool],
  options,
  settings,
  out,
}: Invocation<[string, string], Options>): Promise<number> {
  const given = parseArguments(options.args ?? '{}');
  return asUser(settings, async ({ store, gate, user }) => {
    const file = options.file === undefined ? undefined : await attachFile(store, user.id, options.file);
    const args = file ? { ...given, file: file.handle } : given;
    const { record: recordId, key } = options;
    const call = await gate.call({ userId: user.id, agent, channel: 'cli', recordId, tool, args, key });
    printCall(out, call, settings);
    return isError(call.status) ? 1 : 0;
  });
}

function parseArguments(text: string): object {
  const next = `Give one JSON object, quoted for your shell: --args '{"id": "500…"}'.`;
  let args: unknown;
  try {
    args = JSON.parse(text);
  } catch (error) {
    throw invalidUsage(`--args is not JSON: ${(error as Error).message}`, next);
  }
  if (typeof args !== 'object' || args === null || Array.isArray(args)) {
    throw invalidUsage('--args is not a JSON object.', next);
  }
  return args;
}
