import { readdir, realpath, stat } from 'node:fs/promises';
import { relative, resolve, sep } from 'node:path';
import { attachFile } from '../app/attach.ts';
import { ReinsError } from '../core/errors.ts';
import type { Gate } from '../gate/gate.ts';
import type { CallRequest } from '../gate/requests.ts';
import type { Store } from '../store/store.ts';

type Tools = Pick<Gate, 'offer' | 'call'>;

const NAMES_LISTED = 50;

export const SHARED_FOLDER_INSTRUCTIONS =
  "Where a tool takes `file`, pass the name of a file in the user's shared folder. A wrong name gets the list of files.";

/**
 * Lets a model name a file where a tool takes a handle. Nothing outside `folder` can be named, through a link or
 * otherwise, and no hidden file inside it.
 */
export async function withSharedFolder(gate: Tools, store: Store, folder: string): Promise<Tools> {
  const root = await realpath(folder).catch(() => undefined);
  if (!root || !(await stat(root)).isDirectory()) {
    throw new ReinsError('input', 'no_such_folder', `There is no folder ${resolve(folder)}.`, 'Check --files.');
  }
  return {
    offer: (session) => gate.offer(session),
    async call(request) {
      const named = fileNamedIn(request);
      if (!named || !(await takesFile(gate, request, named.tool))) return gate.call(request);
      const path = await locate(root, named.name);
      if (path) {
        const { handle } = await attachFile(store, request.userId, path, named.name);
        return gate.call({ ...request, args: named.withHandle(handle) });
      }
      // The gate sees this one too: it may be a handle already, and a refusal belongs in the audit.
      const call = await gate.call(request);
      return call.error?.code === 'file_not_found' ? { ...call, text: `${call.text}\n${await listing(root)}` } : call;
    },
  };
}

interface NamedFile {
  tool: unknown;
  name: string;
  withHandle(handle: string): object;
}

function fileNamedIn(
  { tool, args }: Pick<CallRequest, 'args'> & { tool: unknown },
  nested = false,
): NamedFile | undefined {
  if (typeof args !== 'object' || args === null) return undefined;
  const given = args as Record<string, unknown>;
  if (tool === 'call_tool' && !nested) {
    const inner = fileNamedIn({ tool: given.name, args: given.arguments }, true);
    return inner && { ...inner, withHandle: (handle) => ({ ...given, arguments: inner.withHandle(handle) }) };
  }
  if (typeof given.file !== 'string') return undefined;
  return { tool, name: given.file, withHandle: (file) => ({ ...given, file }) };
}

/** When there is no offer, the call goes on as it is, for the gate to refuse and record. */
async function takesFile(gate: Tools, request: CallRequest, name: unknown): Promise<boolean> {
  const offer = await gate.offer(request).catch(() => undefined);
  const tool = offer && [...offer.tools, ...offer.findable].find((offered) => offered.name === name);
  return tool !== undefined && tool.kind !== 'mcp' && 'file' in tool.inputSchema.properties;
}

async function locate(root: string, name: string): Promise<string | undefined> {
  const path = await realpath(resolve(root, name)).catch(() => undefined);
  if (!path?.startsWith(root.endsWith(sep) ? root : root + sep)) return undefined;
  const hidden = relative(root, path)
    .split(sep)
    .some((part) => part.startsWith('.'));
  return !hidden && (await stat(path)).isFile() ? path : undefined;
}

async function listing(root: string): Promise<string> {
  const entries = await readdir(root, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isFile() && !entry.name.startsWith('.')).map(({ name }) => name);
  const more = names.length > NAMES_LISTED ? ` and ${names.length - NAMES_LISTED} more` : '';
  return `The shared folder holds: ${JSON.stringify(names.sort().slice(0, NAMES_LISTED))}${more}`;
}
