/** The invocable actions of a project, and the rows through which the API shows its classes and Flows. */
import path from 'node:path';
import { z } from 'zod';
import type { ActionParameter, CustomAction, RunMode } from '../schema/automation.ts';
import { toLongId } from '../schema/ids.ts';
import { type ApexClass, invocableOf, readApex } from './apex.ts';
import type { Project } from './project.ts';
import { type Component, reasonOf } from './source.ts';
import type { Xml } from './xml.ts';

/** By the lower-case names that Flows, prompt templates and Lightning types give them. */
const TYPES: Record<string, ActionParameter['type']> = {
  string: 'STRING',
  text: 'STRING',
  richtext: 'STRING',
  multilinetext: 'STRING',
  url: 'STRING',
  picklist: 'STRING',
  multipicklist: 'STRING',
  boolean: 'BOOLEAN',
  integer: 'INTEGER',
  number: 'DOUBLE',
  currency: 'DOUBLE',
  date: 'DATE',
  datetime: 'DATETIME',
  sobject: 'SOBJECT',
  recordinfo: 'SOBJECT',
};

const FLOW_MODES: Record<string, RunMode> = {
  SystemModeWithSharing: 'system-with-sharing',
  SystemModeWithoutSharing: 'system',
};

const textOutput = (name: string): ActionParameter => ({
  name,
  label: name,
  description: null,
  type: 'STRING',
  required: false,
  list: false,
});

export async function loadActions(project: Project): Promise<CustomAction[]> {
  const { source } = project;
  const actions = loadClasses(project);
  await source.each('flow', (component) => void actions.push(loadFlow(project, component)));
  await source.each('genAiPromptTemplate', (component) => void actions.push(loadPromptTemplate(component)));
  await source.each('genAiFunction', (component) => {
    const [kind, name] = [component.xml.need('invocationTargetType'), component.xml.need('invocationTarget')];
    if (actions.some((action) => action.kind === kind && action.name === name)) return;
    if (kind !== 'apex') throw new Error(`the project has no ${kind} action named ${name}`);
    actions.push(loadAbsentClass(project, name, component));
  });
  for (const action of actions) {
    const file = `stand-ins/${action.name}.ts`;
    if (source.exists(file)) action.standIn = source.locate(file);
  }
  return actions;
}

function loadClasses(project: Project): CustomAction[] {
  const files = new Map<ApexClass, string>();
  for (const { file: metadata, name, xml } of project.source.take('cls')) {
    const file = metadata.replace(/-meta\.xml$/, '');
    const apex = project.source.read(file, (body) => readApex(name, xml.number('apiVersion', 0), body));
    project.seed('ApexClass', {
      Name: name,
      ApiVersion: apex.version,
      Status: 'Active',
      IsValid: true,
      Body: apex.body,
    });
    files.set(apex, file);
  }
  return [...files].flatMap(([apex, file]) => {
    try {
      return invocableOf(project, apex, [...files.keys()]) ?? [];
    } catch (cause) {
      project.source.skip(file, reasonOf(cause));
      return [];
    }
  });
}

function loadFlow(project: Project, { name, xml }: Component): CustomAction {
  const [label, description] = [xml.text('label') ?? name, xml.text('description') ?? null];
  const [status, mode] = [xml.text('status') ?? 'Draft', xml.text('runInMode') ?? 'DefaultMode'];
  const trigger = xml.child('start').text('triggerType') ?? null;
  const shared = { Label: label, Description: description, ProcessType: xml.need('processType'), VersionNumber: 1 };

  const definition = project.seed('FlowDefinitionView', { ...shared, ApiName: name, TriggerType: trigger });
  const version = project.seed('FlowVersionView', { ...shared, Status: status, RunInMode: mode });
  // The views refer to each other by durable ids, which are those of the FlowDefinition and the Flow behind them.
  const [definitionId, versionId] = [toLongId(`300${definition.Id.slice(3)}`), toLongId(`301${version.Id.slice(3)}`)];
  Object.assign(version, {
    DurableId: versionId,
    FlowDefinitionViewId: definitionId,
    ApiVersion: xml.number('apiVersion', 0),
  });
  Object.assign(definition, { DurableId: definitionId, LatestVersionId: versionId, IsActive: status === 'Active' });
  if (status !== 'Active') throw new Error('the Flow is not active');
  definition.ActiveVersionId = versionId;
  if (shared.ProcessType !== 'AutoLaunchedFlow' || trigger)
    throw new Error('only autolaunched Flows with no trigger are modelled');

  const variables = (direction: string): ActionParameter[] =>
    xml
      .all('variables')
      .filter((variable) => variable.flag(direction))
      .map(flowVariable);
  return {
    kind: 'flow',
    name,
    label,
    description,
    inputs: variables('isInput'),
    outputs: [...variables('isOutput'), textOutput('Flow__InterviewStatus')],
    mode: FLOW_MODES[mode] ?? 'user',
  };
}

function flowVariable(xml: Xml): ActionParameter {
  return {
    name: xml.need('name'),
    label: xml.need('name'),
    description: xml.text('description') ?? null,
    type: TYPES[xml.need('dataType').toLowerCase()] ?? null,
    required: false,
    list: xml.flag('isCollection'),
    sobjectType: xml.text('objectType'),
    apexClass: xml.text('apexClass'),
  };
}

function loadPromptTemplate({ name, xml }: Component): CustomAction {
  const published = xml.all('templateVersions').filter((version) => version.text('status') === 'Published');
  const isActive = (version: Xml): boolean => version.text('versionIdentifier') === xml.text('activeVersionIdentifier');
  const version = published.find(isActive) ?? published.at(-1);
  if (!version) throw new Error('the template has no published version');
  const inputs = version.all('inputs').map((input): ActionParameter => {
    const [family = '', type = ''] = input.need('definition').split('://');
    const isRecord = family.toUpperCase() === 'SOBJECT';
    return {
      name: input.need('referenceName'),
      label: input.text('masterLabel') ?? input.need('apiName'),
      description: input.text('description') ?? null,
      required: input.flag('required'),
      list: false,
      ...(isRecord ? { type: 'SOBJECT', sobjectType: type } : { type: TYPES[type.toLowerCase()] ?? null }),
    };
  });
  return {
    kind: 'generatePromptResponse',
    name,
    label: xml.text('masterLabel') ?? name,
    description: xml.text('description') ?? null,
    inputs,
    outputs: [textOutput('promptResponse')],
    mode: 'user',
    prompt: version.need('content'),
  };
}

const typed = z.object({ 'lightning:type': z.string() });
const functionSchema = z.object({
  required: z.array(z.string()).default([]),
  properties: z
    .record(
      z.string(),
      typed.extend({ title: z.string().optional(), description: z.string().optional(), items: typed.optional() }),
    )
    .default({}),
});

/** An Apex action whose class is not in the project is known from the agent function that points at it. */
function loadAbsentClass(project: Project, name: string, { file, xml }: Component): CustomAction {
  const parameters = (direction: string): ActionParameter[] => {
    const schemaFile = path.posix.join(path.posix.dirname(file), direction, 'schema.json');
    if (!project.source.exists(schemaFile)) return [];
    const { properties, required } = project.source.json(schemaFile, functionSchema);
    return Object.entries(properties).map(([key, property]) => {
      const declared = (property.items ?? property)['lightning:type'];
      const type = TYPES[/^lightning__(\w+)Type$/.exec(declared)?.[1]?.toLowerCase() ?? ''] ?? null;
      return {
        name: key,
        label: property.title ?? key,
        description: property.description ?? null,
        type,
        required: required.includes(key),
        list: property.items !== undefined,
        apexClass: type ? undefined : declared.replace(/^(@apexClassType\/)?c__/, ''),
      };
    });
  };
  const [label, description] = [xml.text('masterLabel') ?? name, xml.text('description') ?? null];
  return {
    kind: 'apex',
    name,
    label,
    description,
    inputs: parameters('input'),
    outputs: parameters('output'),
    mode: 'user',
  };
}
