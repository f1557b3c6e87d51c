import { checkAlone } from '../../../definitions/check-alone.ts';
import { MAX_NAME_LENGTH } from '../../../definitions/definition.ts';
import { MAX_DESCRIPTION_LENGTH } from '../../../definitions/schemas.ts';
import { SYSTEM_TOOL_NAMES } from '../../../definitions/system-tools.ts';
import type { SchemaProperty } from '../../../tools/invocable/agentforce.ts';
import type { InvocableInputRule } from '../../../tools/invocable/config.ts';
import { isTemplateSetting, nameOf } from '../../../tools/invocable/inputs.ts';
import { BUILT_INS } from '../../../tools/kinds.ts';
import { type InvocableTool, limitsOf, nameGiver, type Remark, TARGETS, type Target } from '../bridge.ts';
import type { AgentFunction } from './read.ts';

/** The values that a planner gave to a function's inputs, by their names in its schema. */
export type Fixed = Record<string, NonNullable<InvocableInputRule['value']>>;

/** Turns functions into tools, each once. */
export class Toolbox {
  readonly tools: InvocableTool[] = [];
  readonly #remarks: Remark[];
  readonly #made = new Map<AgentFunction, InvocableTool | undefined>();
  readonly #variants = new Map<string, InvocableTool>();
  readonly #name = nameGiver(MAX_NAME_LENGTH, [...SYSTEM_TOOL_NAMES, ...BUILT_INS.map(({ name }) => name)]);

  constructor(remarks: Remark[]) {
    this.#remarks = remarks;
  }

  /** Undefined for a function that Reins cannot run. */
  toolFor(source: AgentFunction): InvocableTool | undefined {
    if (!this.#made.has(source)) this.#made.set(source, this.#convert(source));
    return this.#made.get(source);
  }

  /** A planner fixes inputs for itself alone, so it gets a tool of its own. */
  variantOf(tool: InvocableTool, fixed: Fixed): InvocableTool {
    if (Object.keys(fixed).length === 0) return tool;
    const key = JSON.stringify([tool.tool, fixed]);
    const known = this.#variants.get(key);
    if (known) return known;
    const rules = Object.entries(fixed).map(([name, value]) => [nameOf({ name }), { value }]);
    const { name: _original, ...agentforce } = tool.agentforce ?? {};
    const inputs = { ...tool.inputs, ...Object.fromEntries(rules) };
    const variant = { ...tool, tool: this.#name(`${tool.tool}_bound`), inputs, agentforce };
    this.#variants.set(key, variant);
    this.tools.push(variant);
    return variant;
  }

  #convert(source: AgentFunction): InvocableTool | undefined {
    const omit = (reason: string): undefined =>
      void this.#remarks.push({ about: `function ${source.names[0]}`, type: 'omitted', reason });
    const target = TARGETS.find(({ family }) => family === source.invocationTargetType);
    if (!target) return omit(`Its target is of the type ${source.invocationTargetType}, not Apex, Flow or a template.`);
    const tool = toTool(source, target, this.#name(source.names[0]));
    const [error] = checkAlone({ value: tool }).errors;
    if (error) return omit(`It makes no valid tool: ${error.message}`);
    this.tools.push(tool);
    const about = `tool ${tool.tool}`;
    this.#remarks.push(...changesTo(source, tool).map((reason): Remark => ({ about, type: 'changed', reason })));
    return tool;
  }
}

/** The properties of a schema that have this setting. */
export function flagged(schema: AgentFunction['input'], key: string, value: boolean): string[] {
  return Object.entries(schema?.properties ?? {}).flatMap(([name, property]) => (property[key] === value ? name : []));
}

function toTool(source: AgentFunction, { kind, key, family }: Target, tool: string): InvocableTool {
  const { names, masterLabel, input, output, mappingAttributes } = source;
  const description = source.description || masterLabel || names[0];
  const inputs = Object.entries(input?.properties ?? {})
    .map(([name, property]) => ({ name, property, required: input?.required?.includes(name) ?? false }))
    .filter((parameter) => !isTemplateSetting(family, parameter))
    .map((parameter) => [nameOf(parameter), ruleOf(parameter.property, parameter.required)]);
  return {
    tool,
    kind,
    description: description.slice(0, MAX_DESCRIPTION_LENGTH),
    [key]: source.invocationTarget.replace('.', '__'),
    ...(kind === 'prompt-template' && source.isConfirmationRequired && { category: 'action' }),
    inputs: Object.fromEntries(inputs),
    otherInputs: 'hidden',
    agentforce: {
      name: tool === names[0] ? undefined : names[0],
      label: masterLabel || undefined,
      description: description.length > MAX_DESCRIPTION_LENGTH ? description : undefined,
      showProgress: source.isIncludeInProgressIndicator,
      progressMessage: source.progressIndicatorMessage,
      mappingAttributes: mappingAttributes.length > 0 ? mappingAttributes : undefined,
      input,
      output,
    },
  };
}

function ruleOf(property: SchemaProperty, required: boolean): InvocableInputRule {
  const limits = limitsOf(property);
  if (limits.value !== undefined) return limits;
  const description = typeof property.description === 'string' ? property.description : '';
  return { ...(description && { description }), ...(required && { required }), ...limits };
}

function changesTo(source: AgentFunction, tool: InvocableTool): string[] {
  const { input, output, names } = source;
  const of = (properties: string[], reason: string): string | false =>
    properties.length > 0 && `${properties.join(', ')}: ${reason}`;
  const settings = Object.keys(input?.properties ?? {}).filter((name) => !tool.inputs?.[nameOf({ name })]);
  const personal = [input, output].flatMap((schema) => flagged(schema, 'lightning:isPII', true));
  return [
    tool.tool !== names[0] && `It is the function ${names[0]}, whose name is taken or too long.`,
    tool.agentforce?.description && `Its description is cut to ${MAX_DESCRIPTION_LENGTH} characters.`,
    !input && 'The project has no input schema for it, so the model is offered no inputs.',
    of(settings, 'a setting of the generation is not offered to the model until you list it under "inputs".'),
    of(flagged(input, 'copilotAction:isUserInput', true), 'Agentforce asked the user for it; here the model gives it.'),
    of(personal, 'marked as personal data, which Reins passes to the model as it is.'),
  ].filter((reason) => typeof reason === 'string');
}
