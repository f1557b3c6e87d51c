import { saveError } from '../errors.ts';
import type { LedgerEntry } from '../org.ts';
import { formatDateTime } from '../records/formats.ts';
import { createRecord } from '../records/save.ts';
import { type Session, visibleObject } from '../records/session.ts';
import type { Located } from '../records/store.ts';
import type { Values } from '../schema/model.ts';
import { type Action, parameter } from './action.ts';
import { mergeText, namedRecord } from './merge.ts';

/** The inputs of `emailSimple`. */
export interface EmailInput {
  emailSubject?: string;
  emailBody?: string;
  emailAddresses?: string;
  recipientAddresses?: string[];
  ccAddresses?: string[];
  bccAddresses?: string[];
  recipientId?: string;
  relatedRecordId?: string;
  emailTemplateId?: string;
  senderType?: string;
  logEmailOnSend?: boolean;
  sendRichBody?: boolean;
}

/** A message that would have left the org. */
export interface SentEmail {
  from: string;
  to: string[];
  cc: string[];
  bcc: string[];
  subject: string;
  body: string;
  isHtml: boolean;
}

type Content = Pick<SentEmail, 'subject' | 'body' | 'isHtml'>;

const MAX_RECIPIENTS = 150;
const ADDRESS_LISTS_VERSION = 65;
const ADDRESS = /^[^\s@<>]+@[^\s@<>.]+(\.[^\s@<>.]+)+$/;
const MERGE_FIELD = /\{!(\w+)\.([\w.]+)\}|\{\{\{(\w+)\.([\w.]+)\}\}\}/g;

export function emailAction(version: string): Action {
  const texts = ['emailSubject', 'emailBody', 'emailAddresses', 'senderType', 'senderAddress'];
  const ids = ['recipientId', 'relatedRecordId', 'emailTemplateId'];
  const lists = Number(version) >= ADDRESS_LISTS_VERSION ? ['recipientAddresses', 'ccAddresses', 'bccAddresses'] : [];
  return {
    name: 'emailSimple',
    label: 'Send Email',
    description: 'Sends an email to addresses, or to a contact or lead.',
    type: 'EMAILSIMPLE',
    inputs: [
      ...[...texts, ...ids].map((name) => parameter(name, 'STRING')),
      ...lists.map((name) => parameter(name, 'STRING', { list: true })),
      ...['logEmailOnSend', 'sendRichBody'].map((name) => parameter(name, 'BOOLEAN')),
    ],
    outputs: [],
    run: (session, input) => {
      sendEmail(session, input);
      return null;
    },
  };
}

/** Nothing is delivered: the message becomes a `send` in the ledger. */
export function sendEmail(session: Session, input: EmailInput): void {
  const { store, user } = session;
  if (!user.permissions.userPermissions.has('EmailSingle')) {
    throw saveError('NO_SINGLE_MAIL_PERMISSION', 'Single email is not enabled for your organization or profile.');
  }
  if ((input.senderType ?? 'CurrentUser') !== 'CurrentUser') {
    throw saveError('INVALID_INPUT', 'The practice org has no sender but CurrentUser');
  }
  const recipient = input.recipientId ? namedRecord(session, input.recipientId) : undefined;
  const related = input.relatedRecordId ? namedRecord(session, input.relatedRecordId) : undefined;
  if (related && recipient?.object.name === 'Lead') {
    throw saveError('INVALID_ID_FIELD', 'A related record cannot be given when the recipient is a lead.');
  }
  const email = {
    from: user.email,
    ...addressesOf(input, recipient),
    ...contentOf(session, input, recipient, related),
  };
  const message = {
    FromAddress: email.from,
    ToAddress: email.to.join('; ') || null,
    CcAddress: email.cc.join('; ') || null,
    BccAddress: email.bcc.join('; ') || null,
    Subject: email.subject,
    [email.isHtml ? 'HtmlBody' : 'TextBody']: email.body,
  };
  store.log({ operation: 'send', object: 'EmailMessage', id: store.newId('02s'), values: message });
  if (input.logEmailOnSend) logActivity(session, email, message, recipient, related);
}

/** The messages among the ledger's changes. */
export function sentEmails(ledger: LedgerEntry[]): SentEmail[] {
  const list = (addresses: unknown): string[] => (addresses ? String(addresses).split('; ') : []);
  return ledger
    .flatMap(({ changes }) => changes)
    .filter(({ operation }) => operation === 'send')
    .map(({ values }) => ({
      from: String(values.FromAddress),
      to: list(values.ToAddress),
      cc: list(values.CcAddress),
      bcc: list(values.BccAddress),
      subject: String(values.Subject),
      body: String(values.HtmlBody ?? values.TextBody),
      isHtml: 'HtmlBody' in values,
    }));
}

function addressesOf(input: EmailInput, recipient: Located | undefined): Pick<SentEmail, 'to' | 'cc' | 'bcc'> {
  if (recipient && !['Contact', 'Lead'].includes(recipient.object.name)) {
    throw saveError('INVALID_TYPE_FOR_OPERATION', 'The recipient must be a contact or a lead.');
  }
  if (recipient && !recipient.row.Email)
    throw saveError('INVALID_EMAIL_ADDRESS', 'The recipient has no email address.');
  const split = (...lists: unknown[]): string[] =>
    lists
      .flat()
      .join(',')
      .split(/[,;]/)
      .flatMap((each) => each.trim() || []);
  const to = [...new Set(split(recipient?.row.Email, input.emailAddresses, input.recipientAddresses))];
  const [cc, bcc] = [split(input.ccAddresses), split(input.bccAddresses)];
  const all = [...to, ...cc, ...bcc];
  const invalid = all.find((address) => !ADDRESS.test(address));
  if (invalid) throw saveError('INVALID_EMAIL_ADDRESS', `Email address is invalid: ${invalid}`);
  if (all.length === 0) throw saveError('REQUIRED_FIELD_MISSING', 'Add a recipient to send an email.');
  if (all.length > MAX_RECIPIENTS)
    throw saveError('LIMIT_EXCEEDED', `An email can have at most ${MAX_RECIPIENTS} recipients.`);
  return { to, cc, bcc };
}

function contentOf(session: Session, input: EmailInput, recipient?: Located, related?: Located): Content {
  const { emailTemplateId, emailSubject = '', emailBody = '' } = input;
  if (!emailTemplateId) {
    if (!emailBody) throw saveError('REQUIRED_FIELD_MISSING', 'Missing required input parameter: emailBody');
    return { subject: emailSubject, body: emailBody, isHtml: input.sendRichBody === true };
  }
  if (emailSubject || emailBody)
    throw saveError('INVALID_INPUT', 'Give a template, or a subject and a body, but not both.');
  if (!recipient) throw saveError('REQUIRED_FIELD_MISSING', 'A template needs a recipientId.');
  const { object, row: template } = namedRecord(session, emailTemplateId);
  if (object.name !== 'EmailTemplate')
    throw saveError('INVALID_ID_FIELD', `${emailTemplateId} is not an email template.`);
  if (!template.IsActive) throw saveError('TEMPLATE_NOT_ACTIVE', 'The template is not available for use.');

  const sender = session.store.locate(session.user.id);
  const records = [recipient, related, sender, session.store.locate(session.store.model.orgId)];
  const aliases: Record<string, Located | undefined> = { Recipient: recipient, Sender: sender };
  const merge = (text: unknown, asHtml: boolean): string =>
    String(text ?? '').replace(MERGE_FIELD, (_, classic, classicPath, lightning, lightningPath) => {
      const name: string = classic ?? lightning;
      const record = records.find((each) => each?.object.name === name) ?? aliases[name];
      const value = mergeText(session, record, classicPath ?? lightningPath);
      return asHtml ? value.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`) : value;
    });
  const isHtml = Boolean(template.HtmlValue);
  return { subject: merge(template.Subject, false), body: merge(template.HtmlValue ?? template.Body, isHtml), isHtml };
}

function logActivity(
  session: Session,
  email: SentEmail,
  message: Values,
  recipient?: Located,
  related?: Located,
): void {
  const [tasks, messages] = [visibleObject(session, 'Task'), visibleObject(session, 'EmailMessage')];
  if (!tasks || !messages || !(recipient ?? related)) {
    throw saveError('REQUIRED_FIELD_MISSING', 'Logging an email needs a recipientId or a relatedRecordId.');
  }
  const [now, relatedId] = [formatDateTime(Date.now()), related?.row.Id ?? null];
  const ActivityId = createRecord(session, tasks, {
    Subject: `Email: ${email.subject}`.slice(0, 255),
    Description: email.body.slice(0, 32_000),
    Status: tasks.fields.get('status')?.picklistValues.find(({ implies }) => implies?.IsClosed)?.value,
    TaskSubtype: 'Email',
    ActivityDate: now.slice(0, 10),
    WhoId: recipient?.row.Id ?? null,
    WhatId: relatedId,
  });
  const ParentId = related?.object.name === 'Case' ? relatedId : null;
  createRecord(session, messages, {
    ...message,
    Status: '3',
    MessageDate: now,
    ActivityId,
    RelatedToId: relatedId,
    ParentId,
  });
}
