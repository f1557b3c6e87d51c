import { z } from 'zod';
import { isRequiredOnCreate, picklistValuesOf } from '../../salesforce/fields.ts';
import type { FieldDescribe, ObjectDescribe, OrgReader } from '../../salesforce/org.ts';
import type { Interview } from './interview.ts';

const MOST_CHOICES = 25;
/** The tables that Salesforce keeps beside an object, which are most of an org's list. */
const COMPANION = /.(History|Share|Feed|ChangeEvent)$/;

const chosen = z.object({ objects: z.array(z.string()).min(1).max(4) });

/** Has the model choose from the org's objects, since all their fields would not fit in one request. */
export async function chooseObjects(interview: Interview, org: OrgReader, brief: string): Promise<ObjectDescribe[]> {
  const names = (await org.listObjects())
    .filter(({ name, queryable }) => queryable && !COMPANION.test(name))
    .map(({ name, label, custom }) => (custom ? `${name} (${label})` : name));
  const question = `${brief}\n\nFirst, which objects does the tool need? Give API names from: ${names.join(', ')}`;
  return interview.ask(question, chosen, ({ objects }) => Promise.all(objects.map((name) => org.describe(name))));
}

export function describeObject({ name, label, fields, childRelationships }: ObjectDescribe): string {
  const children = childRelationships.flatMap(({ relationshipName }) => relationshipName ?? []);
  return [`Fields of ${name} (${label}):`, ...fields.map(describeField), `Children: ${children.join(', ')}`].join('\n');
}

function describeField(field: FieldDescribe): string {
  const notes = [
    field.type,
    field.relationshipName && `${field.relationshipName} is its ${field.referenceTo.slice(0, 3).join(' or ')}`,
    isRequiredOnCreate(field) && 'required',
    !field.createable && !field.updateable && 'read-only',
    (field.externalId || field.unique) && 'identifies a record',
    picklistValuesOf(field).slice(0, MOST_CHOICES).join('|'),
  ];
  return `${field.name} "${field.label}": ${notes.filter(Boolean).join(', ')}`;
}
