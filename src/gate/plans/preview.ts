import { Readable } from 'node:stream';
import type { Card } from '../../core/card.ts';
import { ReinsError } from '../../core/errors.ts';
import { sha256 } from '../../core/json.ts';
import type { Tool } from '../../definitions/catalog.ts';
import { catalogOf } from '../../definitions/load-catalog.ts';
import type { PreparedTool, RunContext } from '../../tools/kind.ts';
import { boundedArguments, checkArguments } from '../calls/arguments.ts';
import { Attempt } from '../calls/attempt.ts';
import { runContext } from '../calls/enter.ts';
import type { GateContext } from '../context.ts';
import { admit, assignedTool, usable } from '../offer/admission.ts';
import type { Session } from '../requests.ts';
import { annotate } from '../rules/review.ts';
import { examineAside } from './examine.ts';
import { freeze } from './freeze.ts';

export interface PreviewRequest extends Omit<Session, 'agent'> {
  /** A tool that is not saved yet needs none. */
  agent?: string | undefined;
  /** One of the agent's tools or, for an admin, one that is not saved yet. */
  tool: string | Tool;
  /** The tool's own sample arguments when absent. */
  args?: unknown;
}

/** Stands in when no agent is named. Like any new agent, it has no tools and serves only admins. */
const BLANK_AGENT = { agent: 'preview' };

/** Draws the card that an action would get. Nothing is stored, and nothing can be sent. */
export async function preview(gate: GateContext, request: PreviewRequest): Promise<Card> {
  const snapshot = await gate.snapshot();
  const session = { ...request, agent: request.agent ?? BLANK_AGENT.agent };
  const catalog = request.agent === undefined ? catalogOf([{ definition: BLANK_AGENT, version: 0 }]) : snapshot.catalog;
  const admission = await admit(gate, { ...snapshot, catalog }, session);
  const saved = typeof request.tool === 'string';
  const tool = typeof request.tool === 'string' ? assignedTool(admission, request.tool) : request.tool;
  if (!saved && !admission.user.admin)
    throw new ReinsError('policy', 'not_admin', 'Only admins can try unsaved tools.');
  if (tool.category === 'read') throw new ReinsError('input', 'no_card', `${tool.name} is a read, so it has no card.`);
  const prepared = saved ? await usable(gate, admission, tool) : await tool.prepare(admission);
  const { call } = new Attempt({ ...session, tool: tool.name }, gate.store.clock());
  const given = { args: request.args, context: runContext(gate, admission, call) };
  const { args, context } = request.args ? given : await sample(prepared, given.context);
  const checked = await checkArguments(prepared.inputSchema, boundedArguments(args));
  const plan = await prepared.run(checked, context);
  if (!('header' in plan)) throw new ReinsError('tool', 'no_card', plan.text);
  const asked = { ...call, category: tool.category, toolVersion: tool.version };
  // Made-up arguments could trip a rule by chance, which would say nothing about the tool.
  if (!request.args) return (await freeze(asked, admission.user, plan, gate.store.clock, async () => {})).card;
  const { card, review } = await examineAside(gate, admission, asked, { ...plan, args: checked });
  return annotate(card, review, []);
}

/** A tool's own sample arguments, and a context in which its sample file, held only in memory, is attached. */
async function sample(prepared: PreparedTool, context: RunContext): Promise<{ args: unknown; context: RunContext }> {
  const [args, file] = await Promise.all([prepared.sampleArgs?.(context), prepared.sampleFile?.(context)]);
  if (!file) return { args, context };
  const { name, bytes } = file;
  const attached = {
    handle: name,
    name,
    size: bytes.length,
    digest: sha256(bytes),
    chunks: () => Readable.from([bytes]),
  };
  return { args: { ...args, file: name }, context: { ...context, attachment: async () => attached } };
}
