import type { Call } from '../core/call.ts';
import type { Card } from '../core/card.ts';
import { ReinsError } from '../core/errors.ts';
import { checkAlone } from '../definitions/check-alone.ts';
import { DefinitionsError } from '../definitions/findings.ts';
import { toTool } from '../definitions/load-catalog.ts';
import type { Gate } from '../gate/gate.ts';

interface Trial {
  /** An admin. */
  userId: string;
  /** A tool that need not be saved. */
  definition: unknown;
  args: object;
  recordId?: string | undefined;
}

/** A read runs, and is recorded like any call. An action only has its card drawn. */
export async function tryTool(
  gate: Gate,
  { definition: value, ...asked }: Trial,
): Promise<{ call?: Call; card?: Card }> {
  const { candidate, errors } = checkAlone({ value });
  if (errors.length > 0) throw new DefinitionsError(errors);
  const definition = candidate?.definition;
  if (!definition || !('tool' in definition)) throw new ReinsError('input', 'not_a_tool', 'Only a tool can be tried.');
  const request = { ...asked, channel: 'api' as const, tool: toTool(definition, 0) };
  return request.tool.category === 'read' ? { call: await gate.trial(request) } : { card: await gate.preview(request) };
}
