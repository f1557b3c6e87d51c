import { ReinsError } from '../../../core/errors.ts';
import type { WatchedRecord } from '../../../core/plan.ts';
import { findField } from '../../../salesforce/fields.ts';
import { longId } from '../../../salesforce/ids.ts';
import type { ObjectDescribe } from '../../../salesforce/org.ts';
import { mention, type NamedRecord, readNamed } from '../../changes/names.ts';
import { assertDistinct, checkEach } from '../../changes/rows.ts';
import { MASKED, type RunContext } from '../../kind.ts';

/** The action reads a comma as the start of another recipient. */
const ONE_ADDRESS = /^[^\s,;@]+@[^\s,;@]+$/;

export const OPT_OUTS = ['HasOptedOutOfEmail', 'PersonHasOptedOutOfEmail'];

export interface Recipient extends NamedRecord {
  address: string;
  /** A contact, a lead or a person account, which Salesforce addresses by id and logs the email on. */
  isPerson: boolean;
  watched: WatchedRecord;
}

/** The records to write to. An address comes only from a record that the user can read. */
export async function readRecipients(context: RunContext, given: string[]): Promise<Recipient[]> {
  const ids = checkEach(given, longId);
  assertDistinct(ids);
  if (context.recipients === 'context') await assertInContext(context, ids);
  const records = await readNamed(context.org, ids, (object) =>
    present(object, [addressField(object), ...OPT_OUTS, 'ContactId']),
  );
  await unmaskAddresses(context, records);
  return checkEach(records, recipientOf);
}

/** An agent may write to an address that it cannot see. The card shows it. */
async function unmaskAddresses(context: RunContext, records: NamedRecord[]): Promise<void> {
  for (const object of new Set(records.map((record) => record.object))) {
    const field = addressField(object);
    const masked = records.filter((record) => record.object === object && field && record.values[field] === MASKED);
    if (!field || masked.length === 0) continue;
    const ids = masked.map(({ id }) => id);
    const addresses = await context.unmask?.(object.name, field, ids);
    for (const { id, values } of masked) values[field] = addresses?.get(id) ?? null;
  }
}

function present(object: ObjectDescribe, names: (string | undefined)[]): string[] {
  return names.flatMap((name) => (name && findField(object, name)?.name) || []);
}

/** A case's email fields are left out: one is typed by outsiders, and the other would get round its contact's opt-out. */
function addressField(object: ObjectDescribe): string | undefined {
  const [only, ...others] = object.fields.filter(({ type }) => type === 'email');
  const [standard] = present(object, ['Email', 'PersonEmail']);
  return standard ?? (object.custom && others.length === 0 ? only?.name : undefined);
}

function recipientOf(record: NamedRecord): Recipient {
  const { object, id, values } = record;
  const field = addressField(object);
  const address = field && values[field];
  if (!field || typeof address !== 'string' || !ONE_ADDRESS.test(address)) {
    const next = values.ContactId ? `Send it to its contact, ${values.ContactId}.` : 'Tell the user.';
    throw new ReinsError(
      'input',
      'no_address',
      `${mention(record)} has no email address that this user can see.`,
      next,
    );
  }
  const optOuts = present(object, OPT_OUTS);
  if (optOuts.some((name) => values[name] === true)) {
    throw new ReinsError('policy', 'opted_out', `${mention(record)} has opted out of email.`, 'Tell the user.');
  }
  const relied = Object.fromEntries([field, ...optOuts].map((name) => [name, values[name] ?? null]));
  const isPerson = ['Contact', 'Lead'].includes(object.name) || field === 'PersonEmail';
  return { ...record, address, isPerson, watched: { object: object.name, id, values: relied } };
}

/** A record with no address of its own, such as a case, stands for its contact. */
async function assertInContext({ org, record }: RunContext, ids: string[]): Promise<void> {
  const others = ids.filter((id) => id !== record?.id);
  if (others.length === 0) return;
  const contactOf = (object: ObjectDescribe): string[] => (addressField(object) ? [] : present(object, ['ContactId']));
  const [read] = record ? await readNamed(org, [record.id], contactOf) : [];
  const allowed = read?.values.ContactId ?? record?.id;
  if (others.every((id) => id === allowed)) return;
  const next = allowed ? `Send it only to ${allowed}.` : 'Ask the user to open the agent on the record to write to.';
  throw new ReinsError('agent', 'recipient_not_allowed', 'This agent may email only the context record.', next);
}
