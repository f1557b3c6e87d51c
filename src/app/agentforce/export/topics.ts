import type { AgentDefinition } from '../../../definitions/definition.ts';
import { parsePrompt } from '../../../definitions/merge-fields.ts';
import type { Source } from '../../../definitions/read-yaml.ts';
import { metadataXml } from '../../../salesforce/metadata/xml.ts';
import type { InvocableTool, Remark } from '../bridge.ts';
import { type ExportedFunction, labelFor } from './functions.ts';

const LANGUAGE = 'en_US';

/** The keys of an agent that limit nothing, or that the topic carries. */
const NO_GUARDS = ['agent', 'prompt', 'tools', 'model', 'maxTools', 'beyondAccess', 'audience'];

export type Exported = ReadonlyMap<string, ExportedFunction & { tool: InvocableTool }>;

export function toTopic(
  agent: AgentDefinition,
  name: string,
  functions: Exported,
): { file: Source; remarks: Remark[] } {
  const remarks: Remark[] = [];
  const say = (type: Remark['type'], reason: string): void =>
    void remarks.push({ about: `agent ${agent.agent}`, type, reason });
  const tools = agent.tools ?? [];
  const carried = tools.filter((tool) => isCarried(agent, functions.get(tool)));
  const missing = tools.filter((tool) => !carried.includes(tool));
  if (missing.length > 0) say('omitted', `Its topic lacks: ${missing.join(', ')}.`);

  const audience = agent.audience === 'everyone' ? [] : [agent.audience ? 'audience' : 'audience (admins only)'];
  const guards = [...audience, ...Object.keys(agent).filter((key) => !NO_GUARDS.includes(key))];
  if (guards.length > 0) say('guard', `These do not travel: ${guards.join(', ')}.`);
  const { prompt = '' } = agent;
  if (parsePrompt(prompt).length > 1) say('changed', 'The merge fields in its prompt become plain text.');

  const label = labelFor(agent.agent);
  const paragraphs = prompt.split(/\n\s*\n|\n(?=- )/).map((paragraph) => paragraph.trim());
  const instructions = paragraphs.filter(Boolean);
  const text = metadataXml('GenAiPlugin', {
    canEscalate: false,
    description: instructions[0] ?? label,
    developerName: name,
    genAiFunctions: carried.map((tool) => ({ functionName: functions.get(tool)?.name })),
    genAiPluginInstructions: instructions.map((description, index) => ({
      description,
      developerName: `instruction_${index}`,
      language: LANGUAGE,
      masterLabel: `instruction_${index}`,
    })),
    language: LANGUAGE,
    masterLabel: label,
    pluginType: 'Topic',
    scope: 'Your job is only what these instructions describe, with the actions of this topic.',
  });
  return { file: { path: `genAiPlugins/${name}.genAiPlugin-meta.xml`, text }, remarks };
}

/** A tool that the agent lists but is never offered, because of a scope or its access, stays out of the topic too. */
function isCarried({ agent, access, beyondAccess }: AgentDefinition, exported: ReturnType<Exported['get']>): boolean {
  if (!exported?.fitForTopics) return false;
  const { tool, scope } = exported.tool;
  const inScope = !scope?.agents?.length || scope.agents.includes(agent);
  return inScope && (!access || (beyondAccess ?? []).includes(tool));
}
