import { ReinsError } from '../../../core/errors.ts';
import type { Value } from '../../../core/json.ts';
import { suggest } from '../../../core/nearest.ts';
import { findField, resolvePath } from '../../../salesforce/fields.ts';
import { isId, longId } from '../../../salesforce/ids.ts';
import { type ObjectDescribe, type OrgReader, undefinedIfRefused } from '../../../salesforce/org.ts';
import { readEach, valueAt } from '../../../salesforce/records.ts';
import { quote } from '../../../salesforce/soql/literals.ts';
import type { NamedRecord } from '../../changes/names.ts';
import type { RunContext } from '../../kind.ts';

/** `{!Contact.FirstName}` in a Classic template, `{{{Recipient.FirstName}}}` in a Lightning one. */
const MERGE_FIELD = /\{!([^{}]*)\}|\{\{\{([^{}]*)\}\}\}/g;
const PEOPLE = ['recipient', 'contact', 'lead'];

export interface Message {
  subject: string;
  body: string;
}

export interface Template extends Message {
  name: string;
}

/** Takes a template's id, API name or label. */
export async function findTemplate(org: OrgReader, wanted: string): Promise<Template> {
  const match =
    isId(wanted) && wanted.startsWith('00X')
      ? `Id = ${quote(longId(wanted))}`
      : `(DeveloperName = ${quote(wanted)} OR Name = ${quote(wanted)})`;
  const active = 'FROM EmailTemplate WHERE IsActive = true';
  const { records } = await org.query(`SELECT Id, Name, Subject, Body ${active} AND ${match} LIMIT 5`);
  const [found] = records;
  if (!found) {
    const names = (await org.query(`SELECT DeveloperName ${active} LIMIT 2000`)).records.map((row) =>
      String(row.DeveloperName),
    );
    const next = suggest(wanted, names, 'Write the subject and body yourself.');
    throw new ReinsError(
      'input',
      'unknown_template',
      `This user has no active email template "${wanted.slice(0, 80)}".`,
      next,
    );
  }
  if (records.length > 1) {
    const next = `Pass one of these ids: ${records.map(({ Id }) => Id).join(', ')}.`;
    throw new ReinsError('input', 'ambiguous_template', `Several email templates are called "${wanted}".`, next);
  }
  return { name: String(found.Name), subject: String(found.Subject ?? ''), body: String(found.Body ?? '') };
}

interface Source {
  object: string;
  id: string;
  path: string;
}

/**
 * One message for each recipient. Reins fills the merge fields itself, with what the user may read, so that the text on
 * the card is the text that is sent.
 */
export async function fillTemplate(
  context: RunContext,
  template: Message,
  recipients: NamedRecord[],
  related: NamedRecord | undefined,
): Promise<Message[]> {
  const names = new Set([...`${template.subject}\n${template.body}`.matchAll(MERGE_FIELD)].map(nameIn));
  const sources = await Promise.all(
    recipients.map(async (recipient) => {
      const each = [...names].map(async (name) => [name, await sourceOf(context, name, recipient, related)] as const);
      return new Map(await Promise.all(each));
    }),
  );
  const read = await readSources(
    context.org,
    sources.flatMap((byName) => [...byName.values()]),
  );
  return sources.map((byName) => {
    const fill = (text: string): string =>
      text.replace(MERGE_FIELD, (...match) => String(read(byName.get(nameIn(match)) as Source) ?? ''));
    return { subject: fill(template.subject), body: fill(template.body) };
  });
}

function nameIn([, classic, lightning]: (string | undefined)[]): string {
  return (classic ?? lightning ?? '').trim();
}

async function sourceOf(
  { org, user }: RunContext,
  name: string,
  recipient: NamedRecord,
  related: NamedRecord | undefined,
): Promise<Source> {
  const [root = '', ...rest] = name.split('.');
  const stem = root.toLowerCase();
  const owner = async (): Promise<{ object: ObjectDescribe; id: string } | undefined> => {
    if (stem === 'user' || stem === 'sender') return { object: await org.describe('User'), id: user.id };
    if (stem === 'organization') return { object: await org.describe('Organization'), id: longId(user.org.id) };
    if (stem === related?.object.name.toLowerCase()) return related;
    return PEOPLE.includes(stem) || stem === recipient.object.name.toLowerCase() ? recipient : undefined;
  };
  const record = await owner();
  const path = record && (await pathOf(org, record.object, rest.join('.')));
  if (record && path) return { object: record.object.name, id: record.id, path };
  const next =
    record || !/^\w+$/.test(root) ? 'Write the subject and body yourself.' : `Pass the ${root} as related_id.`;
  throw new ReinsError(
    'input',
    'template_not_filled',
    `The template's merge field ${name.slice(0, 80)} cannot be filled.`,
    next,
  );
}

/** A Classic template writes `Contact.Account` for the name of the contact's account. */
async function pathOf(org: OrgReader, object: ObjectDescribe, path: string): Promise<string | undefined> {
  const full = path.includes('.') || findField(object, path) ? path : `${path}.Name`;
  return (await resolvePath(org, object, full).catch(undefinedIfRefused))?.path;
}

async function readSources(org: OrgReader, sources: Source[]): Promise<(source: Source) => Value> {
  const reads = [...new Set(sources.map(({ object }) => object))].map((object) => {
    const own = sources.filter((source) => source.object === object);
    return { object, fields: own.map(({ path }) => path), values: own.map(({ id }) => id) };
  });
  const records = new Map((await readEach(org, reads)).flat().map((record) => [record.Id, record]));
  return ({ id, path }) => valueAt(records.get(id) ?? {}, path);
}
