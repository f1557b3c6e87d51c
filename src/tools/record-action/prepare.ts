import { ReinsError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/json.ts';
import type { Plan } from '../../core/plan.ts';
import { fieldOf } from '../../salesforce/fields.ts';
import type { ObjectDescribe } from '../../salesforce/org.ts';
import type { Bindings, Condition } from '../../salesforce/soql/condition.ts';
import { type ChangeSet, planChanges } from '../changes/plan-changes.ts';
import { checkEach, checkId } from '../changes/rows.ts';
import { sampleId, sampleValue } from '../changes/sample.ts';
import { assertMayChange, checkValues } from '../changes/values.ts';
import { badDefinition, bind, boundToCall, objectSchema, without } from '../input-rules.ts';
import type { InputSchema, PrepareContext, PreparedTool, RunContext } from '../kind.ts';
import type { RecordActionConfig } from './config.ts';
import { checkGiven, type Fields, resolveFields } from './fields.ts';

interface Action extends Fields {
  object: ObjectDescribe;
  operation: RecordActionConfig['operation'];
  /** Who names the record. A create has none to name. */
  target: 'model' | 'context' | 'none';
  maxRecords: number;
  where: Condition | undefined;
}

export async function prepareRecordAction(config: RecordActionConfig, { org }: PrepareContext): Promise<PreparedTool> {
  const { operation, maxRecords = 1 } = config;
  const object = await org.describe(config.object);
  assertMayChange(object, operation);
  const fields =
    operation === 'delete' ? { inputs: [], fixed: {} } : await resolveFields(object, operation, config.fields ?? {});
  const where = config.where
    ? (await import('../../salesforce/soql/condition.ts')).parseCondition(config.where, object)
    : undefined;
  const target = operation === 'create' ? 'none' : (config.record ?? 'model');
  const action: Action = { ...fields, object, operation, target, maxRecords, where };

  const written = [...fields.inputs.map(({ field }) => field.name), ...Object.keys(fields.fixed)];
  const unset = operation === 'create' ? where?.fields.find((name) => !written.includes(name)) : undefined;
  if (unset) {
    throw badDefinition(`"where" reads ${unset}, which the new record is not given.`, `Add ${unset} to "fields".`);
  }
  return {
    inputSchema: schemaOf(action),
    reach: {
      objects: [{ object: object.name, operations: [operation], ...(operation !== 'delete' && { fields: written }) }],
      effects: [operation === 'delete' ? 'delete' : 'write'],
    },
    needsRecord: contextNeeded(action),
    run: (args, context) => plan(action, args, context),
    sampleArgs: (context) => sampleArgs(action, context),
  };
}

function schemaOf({ object, target, inputs, maxRecords }: Action): InputSchema {
  const id = target === 'model' ? { id: { type: 'string', description: `${object.name} id` } } : undefined;
  const one = objectSchema({ ...id, ...Object.fromEntries(inputs.map(({ field, schema }) => [field.name, schema])) }, [
    ...Object.keys(id ?? {}),
    ...inputs.filter(({ required }) => required).map(({ field }) => field.name),
  ]);
  if (maxRecords === 1) return one;
  return objectSchema({ records: { type: 'array', items: one, minItems: 1, maxItems: maxRecords } }, ['records']);
}

function contextNeeded({ object, target, fixed, where }: Action): PreparedTool['needsRecord'] {
  if (target === 'context') return [object.name];
  const bound = Object.keys(fixed).filter((name) => fixed[name] === ':record.id');
  const lookup = bound.map((name) => fieldOf(object, name)).find(({ referenceTo }) => referenceTo.length > 0);
  return lookup?.referenceTo ?? (bound.length > 0 || where?.needsRecord || undefined);
}

function bindingsOf({ user, record }: RunContext): Bindings {
  return { userId: user.id, recordId: record?.id };
}

async function plan(action: Action, args: JsonObject, context: RunContext): Promise<Plan> {
  const { operation, where } = action;
  const object = await context.org.describe(action.object.name);
  const given = action.maxRecords > 1 ? (args.records as JsonObject[]) : [args];
  const rows = checkEach(given, (record) => rowOf({ ...action, object }, record, context));
  const only: ChangeSet['only'] = where && {
    fields: where.fields,
    allows: (values) => where.matches(values, bindingsOf(context)),
  };
  const { header, steps } = await planChanges(context.org, [{ operation, object, rows, only }]);
  const varying = boundToCall(action.fixed);
  if (varying.length === 0) return { header, steps };
  const wishes = rows.map(({ id = null, after }) =>
    JSON.stringify([id, Object.entries(without(after, varying)).sort()]),
  );
  return { header: { ...header, intent: [operation, object.name, wishes.sort()] }, steps };
}

function rowOf(action: Action, { id: givenId, ...given }: JsonObject, context: RunContext): ChangeSet['rows'][number] {
  const { object, operation, target, where } = action;
  const id = target === 'none' ? undefined : checkId(object, target === 'context' ? context.record?.id : givenId);
  if (operation === 'delete') return { id, after: {} };

  for (const input of action.inputs) checkGiven(input, given[input.field.name]);
  const after = checkValues(object, operation, { ...given, ...bind(action.fixed, context) });
  if (operation === 'create' && where && !where.matches(after, bindingsOf(context))) {
    const message = `This tool may not create a ${object.name} with that ${where.fields.join(' and ')}.`;
    throw new ReinsError('policy', 'record_not_allowed', message, 'Tell the user.');
  }
  return { id, after };
}

async function sampleArgs(action: Action, context: RunContext): Promise<JsonObject> {
  const { object, target, inputs, where, maxRecords } = action;
  const record: JsonObject = {};
  if (target === 'model') record.id = await sampleId(context, object.name, where?.toSoql(bindingsOf(context)));
  const easy = inputs.filter(
    ({ field, schema, required }) => required || !(schema.pattern || field.type === 'reference'),
  );
  for (const { field, schema } of easy.length > 0 ? easy : inputs) {
    record[field.name] = await sampleValue(context, field, schema);
  }
  return maxRecords > 1 ? { records: [record] } : record;
}
