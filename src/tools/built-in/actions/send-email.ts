import { ReinsError } from '../../../core/errors.ts';
import type { JsonObject } from '../../../core/json.ts';
import { type Phrase, phrase } from '../../../core/phrase.ts';
import type { Plan, PlanHeader } from '../../../core/plan.ts';
import { findField } from '../../../salesforce/fields.ts';
import { mention, type NamedRecord, readOneNamed } from '../../changes/names.ts';
import { sampleId } from '../../changes/sample.ts';
import { objectSchema } from '../../input-rules.ts';
import type { BuiltIn, PreparedTool, RunContext } from '../../kind.ts';
import { type Recipient, readRecipients } from './email-recipients.ts';
import { fillTemplate, findTemplate, type Message } from './email-template.ts';
import { standardAction } from './standard-action.ts';

const MAX_RECIPIENTS = 50;
/** What the task that logs an email can hold. */
const MAX_LENGTH = { subject: 255, body: 32_000 };

type Args = Partial<Message> & { recipient_ids: string[]; template?: string; related_id?: string };
type Email = Message & { to: Recipient };

const TEXT = { type: 'string' };

const prepared: PreparedTool = {
  inputSchema: objectSchema(
    {
      recipient_ids: { type: 'array', items: TEXT, minItems: 1, maxItems: MAX_RECIPIENTS },
      subject: TEXT,
      body: TEXT,
      template: { ...TEXT, description: 'Name, instead of subject and body' },
      related_id: { ...TEXT, description: 'Record to merge from and log on' },
    },
    ['recipient_ids'],
  ),
  reach: { objects: [{ object: '*', operations: ['read'] }], effects: ['send'] },
  run: (args, context) => planEmails(args as Args, context),
  sampleArgs: async (context) => ({
    recipient_ids: [await sampleRecipient(context)],
    subject: 'Sample subject',
    body: 'Sample message',
  }),
};

export const sendEmail: BuiltIn = {
  name: 'send_email',
  description:
    'Send each contact, lead or user a plain-text email from the user, and log it. Use only when asked to email. Takes record ids, never addresses; no CC or attachments.',
  category: 'action',
  prepare: async () => prepared,
};

async function planEmails(args: Args, context: RunContext): Promise<Plan> {
  const [recipients, related] = await Promise.all([
    readRecipients(context, args.recipient_ids),
    args.related_id ? readOneNamed(context.org, args.related_id) : undefined,
  ]);
  if (related) assertRelatable(related, recipients);
  const messages = await messagesFor(args, context, recipients, related);
  const emails = recipients.map((to, index) => ({ to, ...checked(messages[index] as Message) }));
  const unlogged = related ? [] : recipients.filter(({ isPerson }) => !isPerson);
  return {
    header: {
      title: titleOf(recipients),
      effects: ['send'],
      onChange: 'stale',
      details: [
        { label: phrase('From'), value: `${context.user.name} <${context.user.email}>` },
        ...(related ? [{ label: phrase('Related to'), value: mention(related) }] : []),
        ...detailsOf(emails),
      ],
      notes: [
        ...(emails.length > 1 ? [phrase('Each recipient gets a separate email.')] : []),
        ...unlogged.map(({ name }) => phrase('The email to {{name}} has no record to be logged on.', { name })),
      ],
      watched: [
        ...recipients.map(({ watched }) => watched),
        ...(related ? [{ object: related.object.name, id: related.id, values: {} }] : []),
      ],
      messages: emails.length,
    },
    steps: emails.map((email) => ({ ...standardAction('emailSimple', inputOf(email, related)), target: email.to.id })),
  };
}

function assertRelatable(related: NamedRecord, recipients: Recipient[]): void {
  const next = 'Leave related_id out.';
  if (['Contact', 'Lead', 'User'].includes(related.object.name)) {
    throw new ReinsError('input', 'invalid_value', 'related_id cannot be a person.', next);
  }
  if (recipients.some(({ object }) => object.name === 'Lead')) {
    throw new ReinsError(
      'input',
      'invalid_value',
      'Salesforce cannot relate an email to a lead to another record.',
      next,
    );
  }
}

async function messagesFor(
  { subject, body, template }: Args,
  context: RunContext,
  recipients: Recipient[],
  related: NamedRecord | undefined,
): Promise<Message[]> {
  if (!template) return recipients.map(() => ({ subject: subject ?? '', body: body ?? '' }));
  if (subject || body) {
    const message = 'A template brings its own subject and body.';
    throw new ReinsError('input', 'invalid_arguments', message, 'Give the template, or a subject and a body.');
  }
  return fillTemplate(context, await findTemplate(context.org, template), recipients, related);
}

/** A subject becomes a mail header, so it is kept to one line. */
function checked({ subject, body }: Message): Message {
  const message = { subject: subject.replace(/[\s\p{Cc}]+/gu, ' ').trim(), body: body.trim() };
  for (const part of ['subject', 'body'] as const) {
    if (!message[part]) {
      throw new ReinsError('input', 'invalid_arguments', `The email has no ${part}.`, 'Give a subject and a body.');
    }
    if (message[part].length > MAX_LENGTH[part]) {
      const fact = `The ${part} has ${message[part].length} characters, and may have ${MAX_LENGTH[part]}.`;
      throw new ReinsError('input', 'value_too_long', fact, 'Shorten it.');
    }
  }
  return message;
}

function titleOf([first, ...others]: Recipient[]): Phrase {
  if (first && others.length === 0) return phrase('Send an email to {{name}}', { name: first.name });
  return phrase('Send an email to {{count}} recipients', { count: others.length + 1 });
}

/** Each distinct message in full, under the addresses that get it. */
function detailsOf(emails: Email[]): NonNullable<PlanHeader['details']> {
  const same = (a: Email, b: Email): boolean => a.subject === b.subject && a.body === b.body;
  const distinct = emails.filter((email, index) => emails.findIndex((other) => same(other, email)) === index);
  return distinct.flatMap((email) => [
    ...emails
      .filter((other) => same(other, email))
      .map(({ to }) => ({ label: phrase('To'), value: `${to.address} (${to.name})` })),
    { label: phrase('Subject'), value: email.subject },
    { label: phrase('Message'), value: email.body },
  ]);
}

function inputOf({ to, subject, body }: Email, related: NamedRecord | undefined): JsonObject {
  return {
    ...(to.isPerson ? { recipientId: to.id } : { recipientAddresses: to.address }),
    ...(related && { relatedRecordId: related.id }),
    emailSubject: subject,
    emailBody: body,
    senderType: 'CurrentUser',
    sendRichBody: false,
    logEmailOnSend: to.isPerson || related !== undefined,
  };
}

async function sampleRecipient(context: RunContext): Promise<string> {
  const { org, record, recipients } = context;
  if (record && (recipients === 'context' || /^(Contact|Lead)$/.test(record.object))) return record.id;
  const optOut = findField(await org.describe('Contact'), 'HasOptedOutOfEmail');
  return sampleId(context, 'Contact', `Email != null${optOut ? ' AND HasOptedOutOfEmail = false' : ''}`);
}
