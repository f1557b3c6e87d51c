import type { JsonObject } from '../../../core/json.ts';
import { findField } from '../../../salesforce/fields.ts';
import { longId } from '../../../salesforce/ids.ts';
import type { ObjectDescribe, OrgReader } from '../../../salesforce/org.ts';
import { groupByObject } from '../../changes/names.ts';
import { planChanges } from '../../changes/plan-changes.ts';
import { checkEach, checkId, MAX_RECORDS, takeField } from '../../changes/rows.ts';
import { sampleCreatable, sampleRecord, sampleStored } from '../../changes/sample.ts';
import { assertMayChange, checkValues, mayChange, mayNot, type Writing } from '../../changes/values.ts';
import { objectSchema } from '../../input-rules.ts';
import type { BuiltIn, InputSchema, PreparedTool } from '../../kind.ts';
import { planUpsert } from './upsert.ts';

type Change = Writing | 'delete';

const TEXT = { type: 'string' };
const RECORDS = { type: 'array', items: { type: 'object' }, minItems: 1, maxItems: MAX_RECORDS };

interface RecordTool extends Required<Pick<PreparedTool, 'run' | 'sampleArgs'>> {
  name: string;
  description: string;
  operations: Change[];
  inputSchema: InputSchema;
}

/** A tool for any object, which a user gets when there is at least one object that they may change in that way. */
function recordTool({ name, description, operations, ...tool }: RecordTool): BuiltIn {
  return {
    name,
    description,
    category: 'action',
    async prepare({ org }) {
      const objects = await org.listObjects();
      if (!objects.some((object) => operations.some((operation) => mayChange(object, operation)))) {
        throw mayNot(`${operations.join(' or ')} records of any object`);
      }
      const effect = operations.includes('delete') ? 'delete' : 'write';
      return { ...tool, reach: { objects: [{ object: '*', operations }], effects: [effect] } };
    },
  };
}

async function changeable(org: OrgReader, name: unknown, operation: Change): Promise<ObjectDescribe> {
  const object = await org.describe(String(name));
  assertMayChange(object, operation);
  return object;
}

export const createRecords = recordTool({
  name: 'create_records',
  description:
    'Create records and return their ids. Each record maps field API names to values. Use for new records only; it does not look for existing ones.',
  operations: ['create'],
  inputSchema: objectSchema({ object: TEXT, records: RECORDS }, ['object', 'records']),
  async run(args, { org }) {
    const object = await changeable(org, args.object, 'create');
    const rows = checkEach(args.records as JsonObject[], (record) => ({
      after: checkValues(object, 'create', record),
    }));
    return planChanges(org, [{ operation: 'create', object, rows }]);
  },
  async sampleArgs(context) {
    const object = await sampleCreatable(context);
    return { object: object.name, records: [await sampleRecord(context, object)] };
  },
});

export const updateRecords = recordTool({
  name: 'update_records',
  description:
    'Change existing records. Use when you know their ids: each record has Id and only the fields to change; null clears one. Does not create records.',
  operations: ['update'],
  inputSchema: objectSchema({ object: TEXT, records: RECORDS }, ['object', 'records']),
  async run(args, { org }) {
    const object = await changeable(org, args.object, 'update');
    const rows = checkEach(args.records as JsonObject[], (record) => {
      const [id, values] = takeField(record, 'Id');
      return { id: checkId(object, id), after: checkValues(object, 'update', values) };
    });
    return planChanges(org, [{ operation: 'update', object, rows }]);
  },
  async sampleArgs(context) {
    const { object, id } = await sampleStored(context, 'update');
    return { object, records: [{ Id: id, ...sampleText(await context.org.describe(object)) }] };
  },
});

export const upsertRecords = recordTool({
  name: 'upsert_records',
  description:
    'Update the records that match on the field named by key, and create the rest. Use when they may already exist. Refuses a key value that matches several records.',
  operations: ['create', 'update'],
  inputSchema: objectSchema({ object: TEXT, key: TEXT, records: RECORDS }, ['object', 'key', 'records']),
  run: async ({ object, key, records }, { org }) =>
    planUpsert(org, await org.describe(String(object)), String(key), records as JsonObject[]),
  async sampleArgs(context) {
    const object = await sampleCreatable(context);
    const record = await sampleRecord(context, object);
    const [key = 'Subject'] = Object.keys(record);
    return { object: object.name, key, records: [{ ...record, ...sampleText(object), [key]: 'Sample' }] };
  },
});

export const deleteRecords = recordTool({
  name: 'delete_records',
  description:
    'Move records and their dependent children to the Recycle Bin. Use only when the user asks to delete. Does not close or merge records.',
  operations: ['delete'],
  inputSchema: objectSchema({ ids: { type: 'array', items: TEXT, minItems: 1, maxItems: MAX_RECORDS } }, ['ids']),
  async run(args, { org }) {
    const groups = await groupByObject(org, checkEach(args.ids as string[], longId));
    for (const { object } of groups) assertMayChange(object, 'delete');
    return planChanges(
      org,
      groups.map(({ object, ids }) => ({ operation: 'delete', object, rows: ids.map((id) => ({ id, after: {} })) })),
    );
  },
  sampleArgs: async (context) => ({ ids: [(await sampleStored(context, 'delete')).id] }),
});

function sampleText(object: ObjectDescribe): JsonObject {
  const description = findField(object, 'Description');
  const field = [description, ...object.fields].find((each) => each?.updateable && /string|textarea/.test(each.type));
  return field ? { [field.name]: 'Sample' } : {};
}
