/** A planner's rules and mappings narrow what its model can do. Where Reins cannot do the same, the tool is held back. */
import { sameName } from '../bridge.ts';
import type { AgentFunction, Planner } from './read.ts';
import type { Mapping } from './shapes.ts';
import { type Fixed, flagged } from './tools.ts';

/** One function, as one topic or the planner itself offers it. */
export interface Use {
  /** Empty for a function of the planner itself. */
  topicNames: string[];
  functionNames: string[];
  /** Undefined when the project does not hold it. */
  source: AgentFunction | undefined;
}

export interface Verdict {
  /** Why the model may not have the function. */
  obstacles: string[];
  fixed: Fixed;
}

const CONSTANT_TYPES: Record<string, (text: string) => Fixed[string] | undefined> = {
  // Reins would read a leading colon as a binding.
  lightning__textType: (text) => (text.startsWith(':') ? undefined : text),
  lightning__booleanType: (text) => (/^(true|false)$/i.test(text) ? sameName(text, 'true') : undefined),
  lightning__numberType: (text) => (/^-?\d+(\.\d+)?$/.test(text) ? Number(text) : undefined),
  lightning__integerType: (text) => (/^-?\d+$/.test(text) ? Number(text) : undefined),
};

/** The names of the rules that decide when a topic is open. */
export function rulesOn({ ruleExpressionAssignments }: Planner, topicNames: string[]): string[] {
  return ruleExpressionAssignments
    .filter(({ targetName }) => among(topicNames, targetName))
    .map(({ ruleExpressionName }) => ruleExpressionName);
}

/** The guards that point at nothing known. They might cover any function. */
export function strayGuards(planner: Planner, topicNames: string[], uses: Use[]): string[] {
  const known = (target: string): boolean => uses.some((use) => pointsAt(target, use));
  // All of a topic that is not in the project stays behind, and its guards can stay with it.
  const inEmptyTopic = (target: string): boolean => {
    const [topic = ''] = target.split('.');
    return among(topicNames, topic) && !uses.some((use) => among(use.topicNames, topic));
  };
  const rules = planner.ruleExpressionAssignments
    .filter(({ targetName }) => !among(topicNames, targetName) && !known(targetName) && !inEmptyTopic(targetName))
    .map(({ ruleExpressionName, targetName }) => `the rule ${ruleExpressionName} on ${targetName}`);
  const mappings = planner.attributeMappings
    .filter(({ attributeName }) => !known(split(attributeName).owner) && !inEmptyTopic(attributeName))
    .map(({ attributeName }) => `the mapping of ${attributeName}`);
  return [...rules, ...mappings];
}

export function judge(planner: Planner, use: Use): Verdict {
  const onFunction = planner.ruleExpressionAssignments.filter(({ targetName }) => pointsAt(targetName, use));
  const rules = [...rulesOn(planner, use.topicNames), ...onFunction.map((each) => each.ruleExpressionName)];
  const verdict: Verdict = { obstacles: rules.map((rule) => `it was open only under the rule ${rule}`), fixed: {} };
  for (const mapping of planner.attributeMappings) {
    const { owner, attribute } = split(mapping.attributeName);
    if (pointsAt(owner, use)) weigh(mapping, attribute, use.source, verdict);
  }
  const unseen = flagged(use.source?.output, 'copilotAction:isUsedByPlanner', false);
  if (unseen.length > 0) verdict.obstacles.push(`its output ${unseen.join(', ')} was kept from the model`);
  return verdict;
}

function weigh(mapping: Mapping, attribute: string, source: AgentFunction | undefined, verdict: Verdict): void {
  const { attributeType, mappingType, mappingTargetName, constantValue } = mapping;
  const declared = source?.mappingAttributes.find(({ name }) => sameName(name, attribute));
  if (attributeType === 'StandardPluginFunctionOutput' || declared?.parameterType === 'output') return;
  const name = declared?.parameterName ?? attribute;
  const properties = Object.entries(source?.input?.properties ?? {});
  const [key, property] = properties.find(([each]) => sameName(each, name)) ?? [];
  const type = String(property?.['lightning:type']);
  const isRecord = mappingType === 'ContextVariable' && sameName(mappingTargetName, 'currentRecordId');
  const constant = mappingType === 'Constant' && Object.hasOwn(CONSTANT_TYPES, type);
  const bound = isRecord && type === 'lightning__textType' ? ':record.id' : undefined;
  const value = constant ? CONSTANT_TYPES[type]?.(constantValue) : bound;
  if (key && value !== undefined) verdict.fixed[key] = value;
  else verdict.obstacles.push(`its input ${name} came from ${mappingTargetName || 'a constant'}, not from the model`);
}

/** A target is `Function` or `Topic.Function`. */
function pointsAt(target: string, { topicNames, functionNames }: Use): boolean {
  const { owner, attribute: name } = split(target);
  return among(functionNames, name) && (owner === '' || among(topicNames, owner));
}

function split(path: string): { owner: string; attribute: string } {
  const dot = path.lastIndexOf('.');
  return { owner: path.slice(0, Math.max(dot, 0)), attribute: path.slice(dot + 1) };
}

export function among(names: string[], name: string): boolean {
  return names.some((each) => sameName(each, name));
}
