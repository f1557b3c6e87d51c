import { MINUTE } from '../../../core/clock.ts';
import { ReinsError } from '../../../core/errors.ts';
import type { JsonObject } from '../../../core/json.ts';
import { fieldOf, findField, picklistValuesOf } from '../../../salesforce/fields.ts';
import { objectOfId } from '../../../salesforce/ids.ts';
import type { ObjectDescribe, OrgReader } from '../../../salesforce/org.ts';
import { planChanges } from '../../changes/plan-changes.ts';
import { sampleSubject } from '../../changes/sample.ts';
import { assertMayChange, checkValue, checkValues, mayNot } from '../../changes/values.ts';
import { objectSchema } from '../../input-rules.ts';
import type { BuiltIn, RunContext } from '../../kind.ts';

const DEFAULT_MINUTES = 60;
/** Salesforce ends an event after 14 days at the latest. */
const MAX_MINUTES = 14 * 24 * 60;

type Activity = {
  type: 'call' | 'task' | 'event';
  record_ids: string[];
  subject: string;
  notes?: string;
  when?: string;
  minutes?: number;
};

const inputSchema = objectSchema(
  {
    type: { type: 'string', enum: ['call', 'task', 'event'] },
    record_ids: {
      type: 'array',
      items: { type: 'string' },
      minItems: 1,
      maxItems: 2,
      description: 'A contact or lead, another record, or a contact and another',
    },
    subject: { type: 'string' },
    notes: { type: 'string' },
    when: { type: 'string', description: 'ISO date; for an event, its start with time and zone' },
    minutes: { type: 'integer', minimum: 1, maximum: MAX_MINUTES },
  },
  ['type', 'record_ids', 'subject'],
);

export const logActivity: BuiltIn = {
  name: 'log_activity',
  description:
    'Add a finished call, an open task or an event to a record. Use to log or plan work. Invites and emails nobody.',
  category: 'action',
  async prepare({ org }) {
    const objects = (await org.listObjects()).filter(
      ({ name, createable }) => createable && /^(Task|Event)$/.test(name),
    );
    if (objects.length === 0) throw mayNot('create tasks or events');
    return {
      inputSchema,
      reach: { objects: objects.map(({ name }) => ({ object: name, operations: ['create'] })), effects: ['write'] },
      async run(args, context) {
        const activity = args as Activity;
        const object = await context.org.describe(activity.type === 'event' ? 'Event' : 'Task');
        assertMayChange(object, 'create');
        const after = checkValues(object, 'create', await valuesOf(object, activity, context));
        return planChanges(context.org, [{ operation: 'create', object, rows: [{ after }] }]);
      },
      sampleArgs: async (context) => ({
        type: 'call',
        record_ids: [await sampleSubject(context)],
        subject: 'Sample call',
      }),
    };
  },
};

async function valuesOf(object: ObjectDescribe, activity: Activity, context: RunContext): Promise<JsonObject> {
  const { type, subject, notes, when, minutes } = activity;
  const common = {
    Subject: subject,
    ...(await linksOf(context.org, object, activity.record_ids)),
    ...(notes && { Description: notes }),
  };
  if (type === 'event') return { ...common, ...eventTimes(object, activity) };
  if (type === 'task') return { ...common, ...(when && { ActivityDate: dayOf(object, when, context) }) };
  return {
    ...common,
    ActivityDate: dayOf(object, when ?? new Date(context.now).toISOString(), context),
    Status: await completedStatus(context.org, object),
    ...(findField(object, 'TaskSubtype')?.createable && { TaskSubtype: 'Call' }),
    ...(minutes && { CallDurationInSeconds: minutes * 60 }),
  };
}

async function linksOf(org: OrgReader, activity: ObjectDescribe, ids: string[]): Promise<JsonObject> {
  const people = fieldOf(activity, 'WhoId').referenceTo;
  const objects = await Promise.all(ids.map(async (id) => (await objectOfId(org, id)).name));
  const links = Object.fromEntries(ids.map((id, at) => [people.includes(objects[at] ?? '') ? 'WhoId' : 'WhatId', id]));
  if (ids.length === 1 || (Object.keys(links).length === 2 && !objects.includes('Lead'))) return links;
  const message = `One activity cannot belong to both ${objects.join(' and ')}.`;
  throw new ReinsError(
    'input',
    'invalid_value',
    message,
    'Pass one record, or a contact and a record that is no person.',
  );
}

/** A task has a day but no time, so a moment counts for the day that it is in the user's time zone. */
function dayOf(task: ObjectDescribe, when: string, { user }: RunContext): string {
  if (!when.includes('T')) return when;
  const moment = checkValue({ ...fieldOf(task, 'ActivityDate'), name: 'when', type: 'datetime' }, when);
  return new Date(String(moment)).toLocaleDateString('sv-SE', { timeZone: user.timeZone });
}

function eventTimes(event: ObjectDescribe, { when = '', minutes }: Activity): JsonObject {
  if (when && !when.includes('T') && !minutes) return { IsAllDayEvent: true, ActivityDate: when };
  const start = checkValue({ ...fieldOf(event, 'StartDateTime'), name: 'when' }, when);
  if (start === null) throw new ReinsError('input', 'required_field', 'An event needs its start.', 'Give "when".');
  const end = new Date(Date.parse(String(start)) + (minutes ?? DEFAULT_MINUTES) * MINUTE);
  return { StartDateTime: start, EndDateTime: end.toISOString() };
}

/** An org can rename its statuses. */
async function completedStatus(org: OrgReader, task: ObjectDescribe): Promise<string> {
  if (picklistValuesOf(fieldOf(task, 'Status')).includes('Completed')) return 'Completed';
  const { records } = await org.query(
    'SELECT ApiName FROM TaskStatus WHERE IsClosed = true ORDER BY SortOrder LIMIT 1',
  );
  return String(records[0]?.ApiName ?? 'Completed');
}
