import { ReinsError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/json.ts';
import { checkAlone } from '../../definitions/check-alone.ts';
import { diffDefinitions } from '../../definitions/edit.ts';
import { toTool } from '../../definitions/load-catalog.ts';
import { type Report, requireAdmin } from '../../definitions/save.ts';
import { toOffered } from '../../gate/offer/offer.ts';
import type { Reins } from '../reins.ts';
import { type Lint, lint } from './lints.ts';
import { meterFor, type ToolImpact, toolImpact, wireTool } from './tool-impact.ts';

export interface UnsavedImpactRequest {
  /** An admin. */
  userId: string;
  /** A tool as the builder's form holds it, however incomplete. */
  definition: unknown;
  /** An agent whose tools it is compared with. */
  agent?: string | undefined;
  recordId?: string | undefined;
  /** For an action's card, in place of the tool's own sample. */
  args?: unknown;
}

/** What saving would find and, once the tool can be prepared, what the model would see of it. */
export interface UnsavedImpact extends Report {
  tool?: ToolImpact;
  requestTool?: JsonObject | undefined;
  lints: Lint[];
}

export async function unsavedImpact(
  { store, gate }: Pick<Reins, 'store' | 'gate'>,
  { userId, definition: value, agent, recordId, args }: UnsavedImpactRequest,
  defaultModel?: string,
): Promise<UnsavedImpact> {
  const org = await gate.reader(userId);
  const user = await requireAdmin(org);
  const report = { ...(await diffDefinitions(store, org, [value])), lints: [] };
  const definition = checkAlone({ value }).candidate?.definition;
  if (!definition || !('tool' in definition)) return report;
  const tool = toTool(definition, 0);
  const prepared = await tool.prepare({ org, user }).catch(alreadyReported);
  if (!prepared) return report;

  const session = { userId, channel: 'chat' as const, recordId };
  const offer = agent ? await gate.offer({ ...session, agent }) : undefined;
  const others = [...(offer?.tools ?? []), ...(offer?.findable ?? [])].filter(({ name }) => name !== tool.name);
  const meter = await meterFor(offer?.agent.model ?? defaultModel);
  const offered = toOffered(tool, prepared);
  return {
    ...report,
    tool: await toolImpact(offered, tool.scope, meter, () => gate.preview({ ...session, agent, tool, args })),
    requestTool: wireTool(meter.provider, offered),
    lints: lint([offered], meter.count, agent ?? 'reins', others),
  };
}

function alreadyReported(error: unknown): undefined {
  if (error instanceof ReinsError) return undefined;
  throw error;
}
