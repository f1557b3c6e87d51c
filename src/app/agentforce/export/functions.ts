import { isDeepStrictEqual } from 'node:util';
import { toTool } from '../../../definitions/load-catalog.ts';
import type { Source } from '../../../definitions/read-yaml.ts';
import { metadataXml } from '../../../salesforce/metadata/xml.ts';
import type { FunctionSchema, SchemaProperty } from '../../../tools/invocable/agentforce.ts';
import type { InvocableInputRule } from '../../../tools/invocable/config.ts';
import { isTemplateSetting, nameOf } from '../../../tools/invocable/inputs.ts';
import { type InvocableTool, limitsOf, type Remark, sameName, type Target } from '../bridge.ts';
import type { Schemas } from './schemas.ts';

export interface ExportedFunction {
  name: string;
  files: Source[];
  /** False when Agentforce's model would choose a value that Reins fixes. */
  fitForTopics: boolean;
  remarks: Remark[];
}

type Rules = [input: string, rule: InvocableInputRule][];

const LIMITS = ['enum', 'min', 'max', 'pattern', 'object'] as const;

export function toFunction(tool: InvocableTool, name: string, target: Target, schemas: Schemas): ExportedFunction {
  const { description = '', agentforce: kept = {} } = tool;
  const xml = metadataXml('GenAiFunction', {
    description: kept.description?.startsWith(description) ? kept.description : description,
    invocationTarget: tool[target.key],
    invocationTargetType: target.family,
    isConfirmationRequired: toTool(tool, 0).category === 'action',
    isIncludeInProgressIndicator: kept.showProgress ?? false,
    mappingAttributes: kept.mappingAttributes,
    masterLabel: kept.label ?? labelFor(tool.tool),
    progressIndicatorMessage: kept.progressMessage,
  });
  const written = rulesOf(tool, target, schemas.input);
  const input = withRules(schemas.input, written);
  const folder = `genAiFunctions/${name}`;
  const files = [
    { path: `${folder}/${name}.genAiFunction-meta.xml`, text: xml },
    { path: `${folder}/input/schema.json`, text: `${JSON.stringify(input, null, 2)}\n` },
    { path: `${folder}/output/schema.json`, text: `${JSON.stringify(schemas.output, null, 2)}\n` },
  ];
  const rules = written.map(([each, rule]) => lossOf(each, rule, propertyNamed(input, each)));
  const lost = [...rules.flatMap(({ reasons }) => reasons), ...lostSettings(tool)];
  return {
    name,
    files,
    fitForTopics: !rules.some(({ freed }) => freed),
    remarks: lost.map((reason) => ({ about: `tool ${tool.tool}`, type: 'guard', reason })),
  };
}

/** `send_quote` reads as `Send quote`. */
export function labelFor(name: string): string {
  return name.replace(/[_-]+/g, ' ').replace(/^./, (letter) => letter.toUpperCase());
}

function sameInput(one: string, other: string): boolean {
  return sameName(nameOf({ name: one }), nameOf({ name: other }));
}

function propertyNamed({ properties = {} }: FunctionSchema, name: string): SchemaProperty | undefined {
  return Object.entries(properties).find(([key]) => sameInput(key, name))?.[1];
}

/** The tool's rules, with `otherInputs` spelt out. A template's settings stay as an import found them. */
function rulesOf(
  { inputs = {}, otherInputs }: InvocableTool,
  { family }: Target,
  { properties = {} }: FunctionSchema,
): Rules {
  const listed = Object.entries(inputs);
  const others = Object.keys(otherInputs === 'hidden' ? properties : {}).filter(
    (name) => !isTemplateSetting(family, { name }) && !listed.some(([each]) => sameInput(each, name)),
  );
  return [...listed, ...others.map((name): Rules[number] => [name, { hidden: true }])];
}

/** The admin's descriptions and required inputs hold in Agentforce too, and what the admin hid stays out. */
function withRules({ required = [], properties = {}, ...rest }: FunctionSchema, rules: Rules): FunctionSchema {
  const kept = Object.entries(properties).flatMap(([name, property]) => {
    const rule = rules.find(([each]) => sameInput(each, name))?.[1];
    const { hidden, value, description } = rule ?? {};
    const wasRequired = required.includes(name);
    const needless = hidden || value === null || value === ':call.id';
    if (needless && !wasRequired) return [];
    return [
      { name, property: { ...property, ...(description && { description }) }, must: wasRequired || rule?.required },
    ];
  });
  const must = new Set([...required, ...kept.filter((each) => each.must).map(({ name }) => name)]);
  return {
    ...(must.size > 0 && { required: [...must] }),
    ...rest,
    properties: Object.fromEntries(kept.map(({ name, property }) => [name, property])),
  };
}

/** What of one input's rule the exported `property` does not say. */
function lossOf(
  name: string,
  rule: InvocableInputRule,
  property?: SchemaProperty,
): { reasons: string[]; freed?: true } {
  const said = limitsOf(property ?? {});
  const lost = (key: keyof InvocableInputRule): boolean =>
    rule[key] !== undefined && !isDeepStrictEqual(rule[key], said[key]);
  if (!property && rule.value === ':call.id') {
    return { reasons: [`${name} is left out, as Agentforce has no call id. The action cannot spot a repeat by it.`] };
  }
  if (!property && (rule.hidden || rule.value === null)) return { reasons: [] };
  if (lost('value') || rule.hidden) {
    const fact = `${name} is fixed to ${JSON.stringify(rule.value ?? null)} here, and would not be in Agentforce.`;
    return {
      reasons: [`${fact} So the function is in no topic. Map that input to a variable, then add it.`],
      freed: true,
    };
  }
  if (!property) return { reasons: [`${name} is left out, as the schema under "agentforce" does not have it.`] };
  const limits = LIMITS.filter(lost).map((key) => `${key}: ${JSON.stringify(rule[key])}`);
  return { reasons: limits.length > 0 ? [`${name} loses its limits (${limits.join(', ')}).`] : [] };
}

function lostSettings({ scope, idempotencyKey, card }: InvocableTool): string[] {
  const places = [...(scope?.channels ?? []), ...(scope?.objects ?? [])];
  return [
    places.length > 0 && `Its scope (${places.join(', ')}) does not travel.`,
    idempotencyKey && 'Its idempotencyKey does not travel, so a repeat runs again.',
    card && 'Its card text does not travel. Agentforce words its own confirmation.',
  ].filter((reason) => typeof reason === 'string');
}
