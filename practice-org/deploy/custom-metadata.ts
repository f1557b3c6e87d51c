import type { Xml } from '../project/xml.ts';
import type { Store } from '../records/store.ts';
import * as f from '../schema/fields.ts';
import type { Field, SObject, Value } from '../schema/model.ts';
import { addField, defineObject } from '../schema/objects.ts';

const MAX_NAME = 40;
const DEVELOPER_NAME = /^[a-z](_?[a-z\d])*$/i;

const FIELD_TYPES: Record<string, (xml: Xml) => f.FieldSpec> = {
  Text: (xml) => f.text(lengthOf(xml, 1, 255)),
  LongTextArea: (xml) => f.longText(lengthOf(xml, 256, 131_072)),
  Number: (xml) => f.number(xml.number('precision', 18), xml.number('scale', 0)),
  Checkbox: (xml) => f.checkbox({ defaultValue: xml.need('defaultValue') === 'true' }),
};

export function checkName(name: string): void {
  if (name.length > MAX_NAME) throw new Error(`Name too long: ${name}. The maximum is ${MAX_NAME} characters`);
  if (DEVELOPER_NAME.test(name)) return;
  throw new Error(
    `The name ${name} can only contain underscores and alphanumeric characters. It must begin with a letter, not end with an underscore, and not contain two consecutive underscores`,
  );
}

/** Creates a custom metadata type, or adds to it. A deploy never removes a field. */
export function deployType(store: Store, name: string, xml: Xml): void {
  if (!name.endsWith('__mdt')) throw new Error('The practice org deploys no objects but custom metadata types');
  checkName(name.slice(0, -'__mdt'.length));
  const before = store.object(name);
  const type = defineObject(name, {
    keyPrefix: before?.keyPrefix ?? `m${store.newId('m00').slice(13, 15)}`,
    label: xml.need('label'),
    labelPlural: xml.need('pluralLabel'),
    custom: true,
    createable: false,
    updateable: false,
    deletable: false,
    fields: { DeveloperName: f.text(MAX_NAME, f.SYSTEM), MasterLabel: f.text(MAX_NAME, f.SYSTEM) },
  });
  for (const [key, field] of before?.fields ?? []) type.fields.set(key, field);
  for (const field of xml.all('fields')) {
    const toSpec = FIELD_TYPES[field.need('type')];
    if (!toSpec) throw new Error(`The practice org has no custom metadata fields of type ${field.need('type')}`);
    addField(type, field.need('fullName'), { ...toSpec(field), ...f.SYSTEM, label: field.need('label') });
  }
  store.define(type);
  for (const row of before ? store.table(before).rows.values() : []) store.put(type, row);
}

/** Creates or updates the record `Type.Name`. A field that the file leaves out keeps its value. */
export function deployRecord(store: Store, fullName: string, xml: Xml): void {
  const [typeName, name = ''] = fullName.split('.');
  const type = store.object(`${typeName}__mdt`);
  if (!type) throw new Error(`Custom metadata type ${typeName}__mdt is not available in this organization.`);
  checkName(name);
  const rows = [...store.table(type).rows.values()];
  const before = rows.find(({ DeveloperName }) => String(DeveloperName).toLowerCase() === name.toLowerCase());
  const given = [
    ['MasterLabel', xml.need('label')],
    ...xml.all('values').map((at) => [at.need('field'), at.text('value')]),
  ];
  const values = given.map(([fieldName = '', text]) => {
    const field = fieldOf(type, fieldName);
    return [field.name, toValue(field, text)];
  });
  const row = before ?? { Id: store.newId(type.keyPrefix), DeveloperName: name };
  store.put(type, { ...row, ...Object.fromEntries(values) });
}

function fieldOf(type: SObject, name: string): Field {
  const field = type.fields.get(name.toLowerCase());
  if (!field) throw new Error(`${type.name}: could not find fields: ${name}`);
  return field;
}

function toValue({ type, label, length }: Field, text: string | undefined): Value {
  if (type === 'boolean') return text === 'true';
  if (text === undefined) return null;
  if (type === 'double') {
    if (Number.isNaN(Number(text))) throw new Error(`${label}: value not of required type: ${text}`);
    return Number(text);
  }
  if (text.length > length) throw new Error(`${label}: data value too large (max length=${length})`);
  return text;
}

function lengthOf(xml: Xml, least: number, most: number): number {
  const length = Number(xml.need('length'));
  if (length >= least && length <= most) return length;
  throw new Error(`The length of ${xml.need('fullName')} must be from ${least} to ${most}`);
}
