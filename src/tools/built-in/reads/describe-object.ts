import { suggest } from '../../../core/nearest.ts';
import { isRequiredOnCreate, picklistValuesOf } from '../../../salesforce/fields.ts';
import type { FieldDescribe, ObjectDescribe } from '../../../salesforce/org.ts';
import { cell, quoted } from '../../results/cells.ts';
import { isTelling, mentions } from './labels.ts';
import { NO_RECORDS, readTool, TEXT } from './read-tool.ts';

const DETAILED_FIELDS = 200;
const PICKLIST_VALUES = 40;
const TARGETS = 5;
const CHILDREN = 15;
const SIZED_TYPES = new Set(['string', 'textarea', 'encryptedstring']);

export const describeObject = readTool<{ object: string; search?: string }>({
  name: 'describe_object',
  description:
    "List an object's fields, with types and picklist values, and its child relationships; search narrows them. Use before querying or writing an unfamiliar object. Does not return records.",
  required: { object: TEXT },
  optional: { search: TEXT },
  reach: NO_RECORDS,
  run: async ({ object, search }, { org }) => ({ text: described(await org.describe(object), search), rows: 0 }),
});

function described(object: ObjectDescribe, search: string | undefined): string {
  const fields = search ? object.fields.filter((field) => mentions(field, search)) : object.fields;
  const allowed = {
    query: object.queryable,
    create: object.createable,
    update: object.updateable,
    delete: object.deletable,
  };
  const operations = Object.entries(allowed).flatMap(([operation, can]) => (can ? operation : []));
  const lines = [
    `${object.name}${isTelling(object) ? ` ${quoted(object.label)}` : ''}. User can ${operations.join(', ') || 'only describe it'}.`,
  ];

  if (search && fields.length === 0) {
    lines.push(
      `No field matches. ${suggest(
        search,
        object.fields.map(({ name }) => name),
        'Try a shorter word.',
      )}`,
    );
  } else if (fields.length > DETAILED_FIELDS) {
    lines.push(
      `${fields.length} fields, by name only. Pass search for types and values.`,
      fields.map(({ name }) => name).join(' '),
    );
    lines.push(...section('Required:', fields.filter(isRequiredOnCreate), object));
  } else {
    lines.push(...section('Writable:', fields.filter(isWritable), object));
    lines.push(
      ...section(
        'Read-only:',
        fields.filter((field) => !isWritable(field)),
        object,
      ),
    );
  }
  return [...lines, ...recordTypes(object), ...children(object, search)].join('\n');
}

function isWritable({ createable, updateable }: FieldDescribe): boolean {
  return createable || updateable;
}

/** Fields of which the same is true share a line, which says it once. */
function section(title: string, fields: FieldDescribe[], object: ObjectDescribe): string[] {
  const names = new Map<string, string>();
  for (const field of fields) {
    const facts = factsOf(field);
    const label = isTelling(field, object.label) ? ` ${quoted(field.label)}` : '';
    names.set(facts, `${names.has(facts) ? `${names.get(facts)}, ` : ''}${field.name}${label}`);
  }
  return fields.length > 0 ? [title, ...[...names].map(([facts, list]) => `${list}: ${facts}`)] : [];
}

function factsOf(field: FieldDescribe): string {
  const { type, length, referenceTo, relationshipName } = field;
  const usualRelationship = field.name.replace(/Id$/, '').replace(/__c$/, '__r');
  const facts = [
    type === 'reference'
      ? `id of ${some(referenceTo, TARGETS, '|')}`
      : SIZED_TYPES.has(type)
        ? `${type} ${length}`
        : type,
    relationshipName && relationshipName !== usualRelationship && `via ${relationshipName}`,
    isRequiredOnCreate(field) && 'required',
    field.createable && !field.updateable && 'create-only',
    field.unique && 'unique',
    field.externalId && 'external-id',
    field.calculated && 'formula',
    field.controllerName && `depends on ${field.controllerName}`,
    type.endsWith('picklist') && some(picklistValuesOf(field).map(choice), PICKLIST_VALUES, '|'),
  ];
  return facts.filter(Boolean).join(' ');
}

function choice(value: string): string {
  return value.includes('|') ? quoted(value) : cell(value);
}

function some(items: string[], most: number, separator: string): string {
  return items.slice(0, most).join(separator) + (items.length > most ? ` …+${items.length - most}` : '');
}

function recordTypes({ recordTypeInfos }: ObjectDescribe): string[] {
  const types = recordTypeInfos.filter(({ available, master }) => available && !master);
  const names = types.map(
    (type) => `${type.developerName} ${type.recordTypeId}${type.defaultRecordTypeMapping ? ' (default)' : ''}`,
  );
  return names.length > 0 ? [`Record types: ${names.join(', ')}`] : [];
}

/** Of the dozens that Salesforce adds to every object, those that people work with come first. */
const EVERYDAY_CHILDREN =
  /__c$|^(Account|Contact|Opportunity|Case|Task|Event|Note|Quote|Order|Contract|Asset|EmailMessage|CaseComment|CampaignMember|OpportunityLineItem|OpportunityContactRole)$/;

function children({ childRelationships }: ObjectDescribe, search: string | undefined): string[] {
  const found = childRelationships.filter(
    ({ relationshipName: name, childSObject: label }) => name && (!search || mentions({ name, label }, search)),
  );
  const everyday = found.filter(({ childSObject }) => EVERYDAY_CHILDREN.test(childSObject));
  const names = [...new Set([...everyday, ...found])].map(({ relationshipName }) => String(relationshipName));
  return names.length > 0
    ? [`Children: ${some(names, search ? names.length : Math.max(everyday.length, CHILDREN), ' ')}`]
    : [];
}
