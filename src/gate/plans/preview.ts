import type { Card } from '../../core/card.ts';
import { ReinsError } from '../../core/errors.ts';
import type { Tool } from '../../definitions/catalog.ts';
import { catalogOf } from '../../definitions/load-catalog.ts';
import { boundedArguments, checkArguments } from '../calls/arguments.ts';
import { Attempt } from '../calls/attempt.ts';
import { runContext } from '../calls/enter.ts';
import type { GateContext } from '../context.ts';
import { admit, assignedTool, usable } from '../offer/admission.ts';
import type { Session } from '../requests.ts';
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
  const context = runContext(gate, admission, call);
  const args = boundedArguments(request.args ?? (await prepared.sampleArgs?.(context)));
  const plan = await prepared.run(await checkArguments(prepared.inputSchema, args), context);
  if (!('header' in plan)) throw new ReinsError('tool', 'no_card', plan.text);
  const asked = { ...call, category: tool.category, toolVersion: tool.version };
  return (await freeze(asked, admission.user, plan, gate.store.clock, async () => {})).card;
}
