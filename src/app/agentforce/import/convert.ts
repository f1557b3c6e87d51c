import { stringify } from 'yaml';
import { ReinsError } from '../../../core/errors.ts';
import { checkAlone } from '../../../definitions/check-alone.ts';
import { type Definition, idOf, labelOf, MAX_NAME_LENGTH } from '../../../definitions/definition.ts';
import { toSource } from '../../../definitions/export.ts';
import { DefinitionsError } from '../../../definitions/findings.ts';
import type { Source } from '../../../definitions/read-yaml.ts';
import { nameGiver, type Remark } from '../bridge.ts';
import { toAgent } from './agents.ts';
import { toCases } from './cases.ts';
import { type Metadata, readMetadata } from './read.ts';
import { Toolbox } from './tools.ts';

export interface Conversion {
  definitions: Source[];
  tests: Source[];
  tools: string[];
  agents: string[];
  cases: number;
  remarks: Remark[];
}

/** What a DX project's Agentforce metadata is in Reins's terms. It needs no org, and writes nothing. */
export async function convertProject(folder: string): Promise<Conversion> {
  const metadata = await readMetadata(folder);
  const { functions, topics, planners, suites } = metadata;
  const toolbox = new Toolbox(metadata.remarks);
  for (const source of [...functions, ...topics.flatMap(({ own }) => own)]) toolbox.toolFor(source);
  const agentName = nameGiver(MAX_NAME_LENGTH);
  const agents = planners.map((planner) => toAgent(planner, agentName(planner.names[0]), metadata, toolbox));
  metadata.remarks.push(...unusedTopics(metadata));

  const fileName = nameGiver(100);
  const cases = suites.map((suite) => ({ name: suite.name, written: toCases(suite, agents, metadata.remarks) }));
  const tests = cases
    .filter(({ written }) => written.length > 0)
    .map(({ name, written }) => ({
      path: `tests/${fileName(name)}.yaml`,
      text: written.map((each) => stringify(each, { lineWidth: 0 })).join('---\n'),
    }));

  const remarks = [...new Map(metadata.remarks.map((remark) => [JSON.stringify(remark), remark])).values()];
  const definitions = [...toolbox.tools, ...agents.map(({ definition }) => definition)];
  if (definitions.length === 0) throw nothingFound(folder, remarks);
  const errors = agents.flatMap(({ definition }) => checkAlone({ value: definition }).errors);
  if (errors.length > 0) throw new DefinitionsError(errors);
  return {
    definitions: definitions.map((definition) => annotated(definition, remarks)),
    tests,
    tools: toolbox.tools.map(({ tool }) => tool),
    agents: agents.map(({ definition }) => definition.agent),
    cases: cases.flatMap(({ written }) => written).length,
    remarks,
  };
}

function unusedTopics({ topics, planners }: Metadata): Remark[] {
  const links = planners.flatMap(({ genAiPlugins, localTopicLinks }) => [...genAiPlugins, ...localTopicLinks]);
  const used = new Set(links.map(({ genAiPluginName }) => genAiPluginName.toLowerCase()));
  const reason = 'No planner in the project has it, so no agent takes its instructions.';
  return topics
    .filter(({ names }) => !names.some((name) => used.has(name.toLowerCase())))
    .map(({ names }) => ({ about: `topic ${names[0]}`, type: 'omitted', reason }));
}

/** The remarks head the file as comments, where whoever edits it next will see them. */
function annotated(definition: Definition, remarks: Remark[]): Source {
  const { path, text } = toSource(definition);
  const own = remarks.filter(({ about }) => about === labelOf(idOf(definition)));
  return { path, text: own.map(({ reason }) => `# ${reason.replace(/[\s\p{Cc}]+/gu, ' ')}\n`).join('') + text };
}

function nothingFound(folder: string, remarks: Remark[]): ReinsError {
  const reasons = remarks.map(({ about, reason }) => `\n${about}: ${reason}`).join('');
  return new ReinsError(
    'input',
    'no_definitions',
    `${folder} holds no Agentforce function or planner that Reins can import.${reasons}`,
    'Retrieve GenAiFunction, GenAiPlugin and GenAiPlannerBundle from the org into it.',
  );
}
