import type { Provider } from '../../agent/model-settings.ts';
import { wireTools } from '../../agent/wire-tools.ts';
import type { Channel } from '../../core/call.ts';
import { type Problem, toProblem } from '../../core/errors.ts';
import type { JsonObject } from '../../core/json.ts';
import { loadCatalog } from '../../definitions/load-catalog.ts';
import type { Extract } from '../../files/extract.ts';
import type { Offer, OfferedTool, Session } from '../../gate/requests.ts';
import type { Attachment } from '../../store/attachments.ts';
import type { Reins } from '../reins.ts';
import { type Lint, lint } from './lints.ts';
import { meterFor, type ToolImpact, toolImpact } from './tool-impact.ts';
import { type WorstCase, worstCase } from './worst-case.ts';

/** What the model sees of one agent, for one user, channel and context record. */
export interface AgentImpact {
  agent: string;
  username: string;
  channel: Channel;
  record?: Offer['record'];
  maxTools: number;
  maxToolIterations: number;
  provider: Provider;
  /** As compact JSON, this is the `tools` of each model request, byte for byte. */
  requestTools: JsonObject[];
  tokens: number;
  /** Whether the model's own tokenizer differs from the one that counted. */
  estimated: boolean;
  tools: ToolImpact[];
  /** Not in the request, but reached through `find_tools` and `call_tool`. */
  findable: (ToolImpact & { reason: Problem })[];
  /** Assigned, but refused here. */
  withheld: Offer['withheld'];
  lints: Lint[];
  worstCase: WorstCase;
  /** What a class with `processesFile` would receive of the given file, or why it would be refused. */
  file?: { extract: Extract } | { refusal: Problem };
}

/** `defaultModel` is the one that serves an agent which names none. */
export async function agentImpact(
  { store, gate }: Pick<Reins, 'store' | 'gate'>,
  session: Session,
  defaultModel?: string,
  file?: Attachment,
): Promise<AgentImpact> {
  const { agent, user, record, ...offer } = await gate.offer(session);
  const [catalog, meter] = await Promise.all([loadCatalog(store), meterFor(agent.model ?? defaultModel)]);
  const argsFor = ({ kind }: OfferedTool): object | undefined =>
    file && kind === 'file-mapping' ? { file: file.handle } : undefined;
  const measure = (tool: OfferedTool): Promise<ToolImpact> =>
    toolImpact(tool, catalog.tools.get(tool.name)?.scope, meter, () =>
      gate.preview({ ...session, tool: tool.name, args: argsFor(tool) }),
    );
  const [tools, findable] = await Promise.all([
    Promise.all(offer.tools.map(measure)),
    Promise.all(offer.findable.map(measure)),
  ]);
  const requestTools = wireTools(meter.provider, offer.tools);
  return {
    agent: agent.name,
    username: user.username,
    channel: session.channel,
    ...(record && { record }),
    maxTools: agent.maxTools,
    maxToolIterations: agent.maxToolIterations,
    provider: meter.provider,
    requestTools,
    tokens: requestTools.length > 0 ? meter.count(requestTools) : 0,
    estimated: meter.provider !== 'openai',
    tools,
    findable: findable.map((tool) => ({ ...tool, reason: whyNotOffered(tool, agent.maxTools) })),
    withheld: offer.withheld,
    lints: lint([...offer.tools, ...offer.findable], meter.count, agent.name),
    worstCase: await worstCase(agent, catalog, await gate.reader(session.userId)),
    ...(file && { file: await previewFile(file) }),
  };
}

async function previewFile(file: Attachment): Promise<AgentImpact['file']> {
  const { extractFile } = await import('../../files/extract.ts');
  return extractFile(file).then(
    (extract) => ({ extract }),
    (error) => ({ refusal: toProblem(error) }),
  );
}

export function whyNotOffered({ tier }: OfferedTool, maxTools: number): Problem {
  if (tier === 'on-demand') return { code: 'on_demand', layer: 'agent', message: 'Its tier is on-demand.' };
  return {
    code: 'over_max_tools',
    layer: 'agent',
    message: `There is no room for it under maxTools, which is ${maxTools}.`,
    next: 'Raise maxTools, list the tool earlier, or make it core.',
  };
}
