import { findField, nameFieldOf, resolvePath } from '../../../salesforce/fields.ts';
import type { FieldDescribe, ObjectDescribe, OrgReader } from '../../../salesforce/org.ts';
import { distinctNames } from '../../../salesforce/records.ts';

const SUMMARY_SIZE = 8;

/** What tells standard records apart, most telling first. */
const TELLING = [
  ...[
    'Subject',
    'Title',
    'Company',
    'Status',
    'StageName',
    'Priority',
    'Amount',
    'CloseDate',
    'ActivityDate',
    'Email',
    'Phone',
  ],
  ...['Industry', 'BillingCity', 'Quantity', 'TotalPrice', 'Role', 'CommentBody', 'AccountId', 'ContactId'],
];

/** Compound values repeat their parts, and a file's content is no text. */
export function isPlain({ type }: FieldDescribe): boolean {
  return type !== 'address' && type !== 'location' && type !== 'base64';
}

/** Enough of a record to recognise it in a list. `known` is a field that the caller needs no reminder of. */
export function summaryFields(object: ObjectDescribe, known?: string): string[] {
  const standard = TELLING.flatMap((name) => findField(object, name) ?? []);
  const custom = object.custom
    ? object.fields.filter((field) => field.name.endsWith('__c') && isPlain(field) && field.length <= 255)
    : [];
  const names = [nameFieldOf(object) ?? [], standard, custom].flat().map(({ name }) => name);
  return distinctNames(['Id', ...names.filter((name) => name !== known)]).slice(0, SUMMARY_SIZE);
}

/** The fields or parent paths that the model asked for, checked and in the org's casing, after `Id`. */
export async function chosenFields(org: OrgReader, object: ObjectDescribe, paths: string[]): Promise<string[]> {
  const resolved = await Promise.all(paths.map((path) => resolvePath(org, object, path.trim())));
  return distinctNames(['Id', ...resolved.map(({ path }) => path)]);
}
