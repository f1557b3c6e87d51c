import type { Card } from '../../core/card.ts';
import { ReinsError } from '../../core/errors.ts';
import type { Tool } from '../../definitions/catalog.ts';
import { boundedArguments, checkArguments } from '../calls/arguments.ts';
import { Attempt } from '../calls/attempt.ts';
import { runContext } from '../calls/enter.ts';
import type { GateContext } from '../context.ts';
import { admit, assignedTool, usable } from '../offer/admission.ts';
import type { Session } from '../requests.ts';
import { freeze } from './freeze.ts';

export interface PreviewRequest extends Session {
  /** One of the agent's tools or, for an admin, one that is not saved yet. */
  tool: string | Tool;
  /** The tool's own sample arguments when absent. */
  args?: unknown;
}

/** Draws the card that an action would get. Nothing is stored, and nothing can be sent. */
export async function preview(gate: GateContext, request: PreviewRequest): Promise<Card> {
  const admission = await admit(gate, await gate.snapshot(), request);
  const saved = typeof request.tool === 'string';
  const tool = typeof request.tool === 'string' ? assignedTool(admission, request.tool) : request.tool;
  if (!saved && !admission.user.admin)
    throw new ReinsError('policy', 'not_admin', 'Only admins can try unsaved tools.');
  if (tool.category === 'read') throw new ReinsError('input', 'no_card', `${tool.name} is a read, so it has no card.`);
  const prepared = saved ? await usable(gate, admission, tool) : await tool.prepare(admission);
  const { call } = new Attempt({ ...request, tool: tool.name }, gate.store.clock());
  const context = runContext(gate, admission, call);
  const args = boundedArguments(request.args ?? (await prepared.sampleArgs?.(context)));
  const plan = await prepared.run(await checkArguments(prepared.inputSchema, args), context);
  if (!('header' in plan)) throw new ReinsError('tool', 'no_card', plan.text);
  const asked = { ...call, category: tool.category, toolVersion: tool.version };
  return (await freeze(asked, admission.user, plan, gate.store.clock, async () => {})).card;
}
