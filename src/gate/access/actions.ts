import { ReinsError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/json.ts';
import type { ActionStep, PlanHeader, WatchedRecord } from '../../core/plan.ts';
import { findField } from '../../salesforce/fields.ts';
import type { OrgReader } from '../../salesforce/org.ts';
import { readRecords } from '../../salesforce/records.ts';
import { OPT_OUTS } from '../../tools/built-in/actions/email-recipients.ts';
import { valuesOf } from '../../tools/changes/names.ts';
import { notFound } from '../../tools/changes/rows.ts';
import { outsideAccess, type Policy } from './policy.ts';
import { judgeRows } from './rows.ts';

/** The records that these act on are the plan's watched ones. An action that is not known here is refused. */
export async function checkAction(
  policy: Policy,
  org: OrgReader,
  { watched = [] }: PlanHeader,
  { path, body }: ActionStep,
): Promise<void> {
  const objects = new Set(watched.map(({ object }) => object));
  if (path === '/actions/standard/emailSimple') {
    for (const object of objects) await assertSeesOptOuts(policy, org, object);
  } else if (path === '/actions/standard/chatterPost') {
    const rows = (body.inputs as JsonObject[]).map(({ subjectNameOrId, text }) => ({
      before: {},
      after: { ParentId: String(subjectNameOrId), Body: String(text) },
    }));
    const verdicts = await judgeRows(policy, org, {
      transport: 'records',
      operation: 'create',
      object: 'FeedItem',
      rows,
    });
    for (const verdict of verdicts) if (verdict instanceof ReinsError) throw verdict;
  } else if (path === '/process/approvals/') {
    const fixed = [...objects].find((object) => !policy.allows('update', object));
    if (fixed) throw outsideAccess(`This agent may not update ${fixed} records, so it cannot submit them.`);
  } else {
    throw outsideAccess("That action cannot be narrowed to this agent's access.");
  }
}

/** Closing a field must not be a way round what it forbids. */
async function assertSeesOptOuts(policy: Policy, org: OrgReader, name: string): Promise<void> {
  const { whole, describe, masked } = await policy.object(org, name);
  const hidden = OPT_OUTS.find(
    (field) => findField(whole, field) && (!findField(describe, field) || masked.has(field)),
  );
  if (!hidden) return;
  const message = `This agent cannot see whether a ${name} has opted out of email.`;
  throw outsideAccess(message, `Ask an admin to add ${hidden} to the agent's fields.`);
}

/** Adds the fields of each record's row rule, so that the call goes stale when a record leaves the agent's access. */
export async function guardWatched(policy: Policy, org: OrgReader, watched: WatchedRecord[]): Promise<WatchedRecord[]> {
  const guarded = new Map<string, WatchedRecord['values']>();
  for (const object of new Set(watched.map((record) => record.object))) {
    const rule = (await policy.readable(org, object)).rowRule();
    if (!rule) continue;
    const ids = watched.filter((record) => record.object === object).map(({ id }) => id);
    for (const record of await readRecords(org, { object, fields: rule.fields, values: ids })) {
      if (rule.matches(record)) guarded.set(String(record.Id), valuesOf(record, rule.fields));
    }
    const closed = ids.filter((id) => !guarded.has(id));
    if (closed.length > 0) throw notFound(object, closed);
  }
  return watched.map((record) => ({ ...record, values: { ...record.values, ...guarded.get(record.id) } }));
}
