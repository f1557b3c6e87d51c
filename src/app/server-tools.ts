import { z } from 'zod';
import type { Category } from '../core/call.ts';
import { ReinsError } from '../core/errors.ts';
import { suggest } from '../core/nearest.ts';
import { MAX_NAME_LENGTH, type ToolDefinition } from '../definitions/definition.ts';
import { notFound, saveDefinition } from '../definitions/edit.ts';
import { type Report, requireAdmin, save } from '../definitions/save.ts';
import { MAX_DESCRIPTION_LENGTH } from '../definitions/schemas.ts';
import { live, readLatest } from '../definitions/stored.ts';
import type { OrgReader } from '../salesforce/org.ts';
import type { McpConfig } from '../tools/mcp/kind.ts';
import { digestOfTool, type RemoteTool, serverName } from '../tools/mcp/pin.ts';
import type { Reins } from './reins.ts';

// What an admin does with another server's tools. A pin is part of a definition, so it is versioned and audited as one.

type Parts = Pick<Reins, 'store' | 'servers'>;
type Saved = { definition: ToolDefinition & McpConfig; version: number };

/** These belong to HTTP or to MCP itself. */
const RESERVED_HEADER = /^(host|content-.*|transfer-encoding|connection|accept|mcp-.*)$/i;

export const registrationSchema = z.strictObject({
  name: serverName,
  url: z.url({ protocol: /^https?$/ }).max(2000),
  headers: z
    .record(
      z
        .string()
        .regex(/^[\w-]{1,100}$/)
        .refine((name) => !RESERVED_HEADER.test(name)),
      z.string().regex(/^[ -~]{1,8000}$/, 'must be one line of ASCII'),
    )
    .optional()
    .describe('Sent with every request, stored encrypted, and never shown again'),
  client: z
    .strictObject({ id: z.string().min(1), secret: z.string().min(1).optional() })
    .optional()
    .describe('For OAuth, where the server lets no client register itself'),
});

/** One of a server's tools, or one that it had when it was picked. */
export interface ServerTool {
  name: string;
  /** Absent when the server has dropped it. */
  current?: RemoteTool | undefined;
  /** Of `current`. Accepting takes it, so that an admin accepts only what they saw. */
  digest?: string | undefined;
  /** The tools of Reins that run it. */
  picked: { tool: string; pinned: RemoteTool; withheld: boolean }[];
}

export interface Choice {
  /** The tool's name on the server. */
  name: string;
  /** Its name in Reins. The default is `SERVER_NAME`. */
  as?: string | undefined;
  category?: Category | undefined;
  /** Of the version that the admin looked at. */
  digest?: string | undefined;
}

/** Asks the server, and sets its tools beside their pins. */
export async function compareTools({ store, servers }: Parts, server: string): Promise<ServerTool[]> {
  const listed = await servers.tools(server);
  const saved = (await savedTools(store)).map(({ definition }) => definition).filter((each) => each.server === server);
  const names = new Set([...listed, ...saved.map(({ pinned }) => pinned)].map(({ name }) => name));
  return [...names].map((name) => {
    const current = listed.find((tool) => tool.name === name);
    const digest = current && digestOfTool(current);
    const picked = saved
      .filter(({ pinned }) => pinned.name === name)
      .map(({ tool, pinned }) => ({ tool, pinned, withheld: digestOfTool(pinned) !== digest }));
    return { name, current, digest, picked };
  });
}

/** Saves a new tool for each choice. It never replaces one, which would accept a change unseen. */
export async function pickTools(parts: Parts, org: OrgReader, server: string, choices: Choice[]): Promise<Report> {
  await requireAdmin(org);
  const listed = await parts.servers.tools(server);
  const submissions = choices.map(({ name, as, category, digest }) => {
    const pinned = toolAsSeen(listed, name, digest);
    const tool = as ?? `${server}_${name}`.replace(/[^\w-]/g, '_').slice(0, MAX_NAME_LENGTH);
    const value = {
      tool,
      kind: 'mcp',
      description: descriptionOf(pinned),
      ...(category && { category }),
      server,
      pinned,
    };
    return { value, baseVersion: 0 };
  });
  return save(parts.store, org, { submissions, retire: [] });
}

/** How a saved tool differs from what its server says now. */
export async function changeOf(
  parts: Parts,
  tool: string,
): Promise<{ pinned: RemoteTool; current: RemoteTool; digest: string }> {
  const { server, pinned } = (await savedTool(parts, tool)).definition;
  const current = toolAsSeen(await parts.servers.tools(server), pinned.name, undefined);
  return { pinned, current, digest: digestOfTool(current) };
}

/** Pins a tool anew. Its description follows the server's, unless an admin has written their own. */
export async function acceptChange(parts: Parts, org: OrgReader, tool: string, digest: string): Promise<Report> {
  await requireAdmin(org);
  const { definition, version } = await savedTool(parts, tool);
  const pinned = toolAsSeen(await parts.servers.tools(definition.server), definition.pinned.name, digest);
  const follows = definition.description === descriptionOf(definition.pinned);
  const description = follows ? descriptionOf(pinned) : definition.description;
  return saveDefinition(parts.store, org, { ...definition, description, pinned }, version);
}

async function savedTool({ store }: Parts, tool: string): Promise<Saved> {
  const saved = (await savedTools(store)).find(({ definition }) => definition.tool === tool);
  if (!saved) throw notFound(`tool ${tool} of the kind mcp`);
  return saved;
}

async function savedTools(store: Parts['store']): Promise<Saved[]> {
  const all = live(await readLatest(store.db));
  return all.filter(({ definition }) => 'kind' in definition && definition.kind === 'mcp') as unknown as Saved[];
}

function toolAsSeen(listed: RemoteTool[], name: string, digest: string | undefined): RemoteTool {
  const tool = listed.find((each) => each.name === name);
  if (!tool) {
    const names = listed.map((each) => each.name);
    const next = suggest(name, names, 'List its tools, and choose one.');
    throw new ReinsError('input', 'remote_tool_not_found', `The server has no tool "${name}".`, next);
  }
  if (digest === undefined || digest === digestOfTool(tool)) return tool;
  throw new ReinsError('input', 'digest_mismatch', `${name} is not as you saw it.`, "List the server's tools again.");
}

function descriptionOf({ name, description }: RemoteTool): string {
  return description.trim().slice(0, MAX_DESCRIPTION_LENGTH).trim() || name;
}
