import type { OrgReader } from '../../../salesforce/org.ts';
import type { FunctionSchema, SchemaProperty } from '../../../tools/invocable/agentforce.ts';
import { describeAction, type Parameter } from '../../../tools/invocable/executor.ts';
import { isTemplateSetting, nameOf } from '../../../tools/invocable/inputs.ts';
import { type InvocableTool, sameName, type Target } from '../bridge.ts';

const TYPES = new Map(
  Object.entries({
    booleanType: ['boolean'],
    integerType: ['integer', 'int', 'long'],
    numberType: ['double', 'decimal', 'number', 'currency', 'percent'],
    dateType: ['date'],
    dateTimeStringType: ['datetime'],
    recordInfoType: ['sobject'],
  }).flatMap(([type, names]) => names.map((name) => [name, `lightning__${type}`])),
);

const INPUT_FLAGS = { 'lightning:isPII': false, 'copilotAction:isUserInput': false };
const OUTPUT_FLAGS = {
  'lightning:isPII': false,
  'copilotAction:isDisplayable': false,
  'copilotAction:isUsedByPlanner': true,
};

/** The most items that Salesforce's own builder allows a list. */
const MAX_ITEMS = 2000;

export interface Schemas {
  input: FunctionSchema;
  output: FunctionSchema;
}

/** The schemas that an import kept or, for any other tool, those that follow from the org's describe. */
export async function schemasOf(tool: InvocableTool, target: Target, org: () => Promise<OrgReader>): Promise<Schemas> {
  const { input, output } = tool.agentforce ?? {};
  if (input && output) return { input, output };
  const { family, noun, key } = target;
  const { inputs, outputs = [] } = await describeAction(await org(), { family, noun, name: tool[key] ?? '' });
  const listed = Object.keys(tool.inputs ?? {}).map((name) => nameOf({ name }));
  const offered = inputs.filter(
    (parameter) =>
      listed.some((name) => sameName(name, nameOf(parameter))) ||
      !(tool.otherInputs === 'hidden' || isTemplateSetting(family, parameter)),
  );
  // A Flow's status is an output only to a function that would otherwise have none, as Agentforce needs one.
  const own = outputs.filter(({ name }) => !name.startsWith('Flow__'));
  const required = offered.filter((parameter) => parameter.required).map(({ name }) => name);
  return {
    input: input ?? { required, ...schemaOf(offered, INPUT_FLAGS) },
    output: output ?? schemaOf(own.length > 0 ? own : outputs, OUTPUT_FLAGS),
  };
}

function schemaOf(parameters: Parameter[], flags: SchemaProperty): FunctionSchema {
  const properties = parameters.map((parameter) => {
    const { name, label, description, maxOccurs = 1 } = parameter;
    const list = { maxItems: MAX_ITEMS, items: typeOf(parameter), 'lightning:type': 'lightning__listType' };
    const type = maxOccurs > 1 ? list : typeOf(parameter);
    return [name, { title: label || name, ...(description && { description }), ...type, ...flags }];
  });
  return {
    unevaluatedProperties: false,
    properties: Object.fromEntries(properties),
    'lightning:type': 'lightning__objectType',
  };
}

function typeOf({ type, apexClass, sobjectType, sObjectType }: Parameter): SchemaProperty {
  if (!type) return { 'lightning:type': `@apexClassType/c__${apexClass?.replace('.', () => '$')}` };
  const apiName = type.toLowerCase() === 'sobject' && (sobjectType ?? sObjectType);
  return {
    'lightning:type': TYPES.get(type.toLowerCase()) ?? 'lightning__textType',
    ...(apiName && { 'lightning:sObjectInfo': { apiName } }),
  };
}
