import type { JsonObject } from '../../core/json.ts';
import { phrase } from '../../core/phrase.ts';
import { EFFECTS } from '../../core/plan.ts';
import { sampleId, sampleSubject } from '../changes/sample.ts';
import { FILE_PROPERTIES } from '../file-input.ts';
import { badDefinition, boundToCall, objectSchema, valueWithin } from '../input-rules.ts';
import type { PrepareContext, PreparedTool, RunContext } from '../kind.ts';
import { compileCardText } from './card-text.ts';
import type { InvocableConfig } from './config.ts';
import { describeAction, type Executor, pathOf } from './executor.ts';
import { fileDataInput, planWithFile } from './file-processing.ts';
import { type Input, inputNamed, resolveInputs } from './inputs.ts';
import { type Invocable, planInvocation } from './plan.ts';

/** Builds a tool from an invocable action's describe and the admin's rules. */
export async function prepareInvocable(
  executor: Executor,
  config: InvocableConfig,
  { org }: PrepareContext,
): Promise<PreparedTool> {
  const described = await describeAction(org, executor);
  const name = described.name ?? executor.name;
  const [declared, mode] = await Promise.all([
    resolveInputs(org, executor, described.inputs, config.inputs ?? {}, config.otherInputs),
    executor.mode(org, name),
  ]);
  const fileData = config.processesFile ? fileDataInput(declared) : undefined;
  const inputs = declared.filter((input) => input !== fileData);
  const fixed = Object.fromEntries(
    inputs.flatMap((each) => (each.fixed === undefined ? [] : [[each.name, each.fixed]])),
  );
  const undeclared = config.effects
    ? []
    : [phrase('Its effects are not declared, so it may write, delete, send or charge.')];
  const action: Invocable = {
    path: pathOf({ ...executor, name }),
    title: executor.title(described.label || name),
    notes: [...mode.notes, ...undeclared],
    effects: config.effects ?? [...EFFECTS],
    inputs,
    fixed,
    card: config.card ? await compileCardText(org, config.card, inputs) : undefined,
    repeatKey: config.idempotencyKey?.map((key) => repeatInput(inputs, fixed, key)),
  };
  const offered = inputs.filter((input) => input.fixed === undefined);
  const tool: PreparedTool = {
    inputSchema: objectSchema(
      Object.fromEntries(offered.map((input) => [input.name, input.schema])),
      offered.filter(({ required }) => required).map((input) => input.name),
    ),
    reach: { objects: [], effects: action.effects, opaque: true, systemMode: mode.systemMode },
    needsRecord: contextNeeded(inputs),
    run: (args, context) => planInvocation(action, args, context),
    sampleArgs: (context) => sampleArgs(offered, context),
  };
  if (!fileData) return tool;
  const { properties, required = [] } = tool.inputSchema;
  return {
    ...tool,
    inputSchema: objectSchema({ ...FILE_PROPERTIES, ...properties }, ['file', ...(required as string[])]),
    run: (args, context) => planWithFile(action, fileData, args, context),
    sampleFile: async () => ({ name: 'sample.csv', bytes: Buffer.from('Name,Quantity\nExample,1\n') }),
  };
}

function repeatInput(inputs: Input[], fixed: JsonObject, key: string): string {
  const { name } = inputNamed(inputs, key);
  if (!boundToCall(fixed).includes(name)) return name;
  throw badDefinition(
    `${name} differs on every call, so nothing would count as a repeat.`,
    'Take it out of "idempotencyKey".',
  );
}

function contextNeeded(inputs: Input[]): PreparedTool['needsRecord'] {
  const bound = inputs.filter(({ fixed }) => fixed === ':record.id');
  if (bound.length === 0) return undefined;
  const object = bound.find((input) => input.object)?.object;
  return object ? [object] : true;
}

async function sampleArgs(offered: Input[], context: RunContext): Promise<JsonObject> {
  const args: JsonObject = {};
  for (const { name, shape, list, object, schema, required } of offered) {
    if (shape === 'id' || shape === 'record') {
      const id = await (object ? sampleId(context, object) : sampleSubject(context));
      args[name] = list ? [id] : id;
    } else if (required || !schema.pattern) {
      args[name] = valueWithin(schema, context.now);
    }
  }
  return args;
}
