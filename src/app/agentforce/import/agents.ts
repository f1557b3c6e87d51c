import type { AgentDefinition } from '../../../definitions/definition.ts';
import type { Remark } from '../bridge.ts';
import { among, judge, rulesOn, strayGuards, type Use } from './guards.ts';
import type { AgentFunction, Metadata, Planner, Topic } from './read.ts';
import type { Toolbox } from './tools.ts';

/** Salesforce's standard reads that a built-in tool does too. */
const BUILT_IN_FOR = new Map([
  ['EmployeeCopilot__GetRecordDetails', 'get_record'],
  ['EmployeeCopilot__IdentifyObjectByName', 'list_objects'],
  ['EmployeeCopilot__IdentifyRecordByName', 'search_records'],
  ['EmployeeCopilot__QueryRecords', 'query_records'],
  ['EmployeeCopilot__QueryRecordsWithAggregate', 'aggregate_records'],
]);

export interface ImportedAgent {
  planner: string;
  definition: AgentDefinition;
  /** The tool that it was given for a function, by each of the function's names in lower case. */
  assigned: Map<string, string>;
}

type Say = (type: Remark['type'], reason: string) => void;

export function toAgent(planner: Planner, agent: string, metadata: Metadata, toolbox: Toolbox): ImportedAgent {
  const say: Say = (type, reason) => void metadata.remarks.push({ about: `agent ${agent}`, type, reason });
  const links = [...planner.genAiPlugins, ...planner.localTopicLinks].map((link) => link.genAiPluginName);
  const linked = links.filter((name) => name && !named(planner.ownTopics, name));
  const topics = [...new Set([...planner.ownTopics, ...linked.flatMap((name) => named(metadata.topics, name) ?? [])])];
  for (const name of linked) {
    if (!named(topics, name)) say('omitted', `The topic ${name} is not in the project.`);
  }
  const uses = usesOf(planner, topics, metadata.functions);
  const stray = strayGuards(planner, [...links, ...topics.flatMap(({ names }) => names)], uses);
  for (const guard of stray) say('guard', `No tool is assigned, because Reins cannot tell what ${guard} covers.`);
  const given = assign(planner, stray.length > 0 ? [] : uses, toolbox, say);
  const tools = [...new Set(given.values())];
  const assigned = new Map(
    [...given].flatMap(([use, tool]) => use.functionNames.map((name) => [name.toLowerCase(), tool])),
  );
  return { planner: planner.names[0], definition: { agent, prompt: promptOf(planner, topics, say), tools }, assigned };
}

function named<T extends { names: string[] }>(things: T[], name: string): T | undefined {
  return things.find(({ names }) => among(names, name));
}

function usesOf(planner: Planner, topics: Topic[], shared: AgentFunction[]): Use[] {
  const within = (topicNames: string[], own: AgentFunction[], links: string[]): Use[] => [
    ...own.map((source) => ({ topicNames, functionNames: source.names, source })),
    ...links
      .filter((name) => name && !named(own, name))
      .map((name) => {
        const source = named(shared, name);
        return { topicNames, functionNames: source?.names ?? [name], source };
      }),
  ];
  const direct = [...planner.genAiFunctions, ...planner.localActionLinks].map((link) => link.genAiFunctionName);
  return [
    ...topics.flatMap(({ names, own, genAiFunctions, localActionLinks }) => {
      const links = [...genAiFunctions, ...localActionLinks].map(({ functionName }) => functionName);
      return within(names, own, links);
    }),
    ...within([], planner.own, direct),
  ];
}

/** A function that one topic guards and another leaves open was always within the model's reach, so it is assigned. */
function assign(planner: Planner, uses: Use[], toolbox: Toolbox, say: Say): Map<Use, string> {
  const given = new Map<Use, string>();
  const withheld = new Map<string, string[]>();
  for (const use of uses) {
    const { source, functionNames } = use;
    const builtIn = BUILT_IN_FOR.get(source ? source.source : (functionNames[0] ?? ''));
    const tool = source && !builtIn ? toolbox.toolFor(source) : undefined;
    const name = tool?.tool ?? builtIn;
    if (!name) {
      say('omitted', `It lacks ${functionNames[0]}, which ${whyNoTool(use)}.`);
      continue;
    }
    const { obstacles, fixed } = judge(planner, use);
    const values = Object.entries(fixed).map(([input, value]) => `${input} is fixed to ${JSON.stringify(value)}`);
    if (!tool) obstacles.push(...values);
    if (obstacles.length > 0) {
      withheld.set(name, [...(withheld.get(name) ?? []), ...obstacles]);
      continue;
    }
    const chosen = tool ? toolbox.variantOf(tool, fixed).tool : name;
    given.set(use, chosen);
    if (builtIn) say('changed', `The built-in ${builtIn} takes the place of ${functionNames[0]}.`);
    if (chosen !== name) say('guard', `It has ${chosen} in place of ${name}, where ${values.join(' and ')}.`);
  }
  for (const name of given.values()) withheld.delete(name);
  for (const [name, obstacles] of withheld) {
    const remedy = 'Narrow the tool, such as with value: ":record.id" or an audience, before you assign it.';
    say('guard', `${name} is not assigned: ${[...new Set(obstacles)].join(', and ')}. ${remedy}`);
  }
  return given;
}

function whyNoTool({ source, functionNames: [name = ''] }: Use): string {
  if (source) return 'makes no tool';
  return name.includes('__') ? 'is a standard or packaged action that only Agentforce runs' : 'is not in the project';
}

function promptOf(planner: Planner, topics: Topic[], say: Say): string {
  const sections = topics.map((topic) => {
    const { names, masterLabel, description, scope, genAiPluginInstructions, canEscalate } = topic;
    const rules = rulesOn(planner, names).join(' and ');
    if (rules) say('guard', `The topic ${names[0]} was open only under ${rules}. Its instructions are always read.`);
    if (canEscalate) say('omitted', `The topic ${names[0]} could hand the conversation to a person.`);
    const instructions = genAiPluginInstructions.toSorted((a, b) => a.sortOrder - b.sortOrder);
    return [
      `## ${masterLabel || names[0]}`,
      description,
      scope,
      rules && 'You may lack the tools that this topic names. If so, say that you cannot do it here.',
      ...instructions.map((each) => each.description && `- ${each.description}`),
    ]
      .filter(Boolean)
      .join('\n');
  });
  const prompt = [planner.description, ...sections].filter(Boolean).join('\n\n');
  if (prompt.includes('{!')) say('changed', 'Merge fields such as {!$Context.Name} stay in its prompt as plain text.');
  if (prompt.includes('{{')) say('changed', 'Double braces in its prompt are set apart, so as not to be merge fields.');
  return prompt.replace(/\{(?=\{)/g, '{ ');
}
