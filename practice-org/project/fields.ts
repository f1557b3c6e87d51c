import * as f from '../schema/fields.ts';
import type { Field, SObject } from '../schema/model.ts';
import { addField } from '../schema/objects.ts';
import { type GlobalValueSets, loadValueSets, valueSetTraits } from './picklists.ts';
import type { Project } from './project.ts';
import type { Component } from './source.ts';
import type { Xml } from './xml.ts';

/** The custom fields, each with the file that defines it. */
export type FieldSources = Map<Field, Component>;

const ON_PARENT_DELETE: Record<string, f.Traits> = { Cascade: f.CASCADE, Restrict: f.RESTRICT };

const digits = (xml: Xml): [number, number] => [xml.number('precision', 18), xml.number('scale', 0)];

function relationship(xml: Xml): f.Traits {
  const name = xml.text('relationshipName');
  return name ? f.children(`${name}__r`) : {};
}

const FIELD_TYPES: Record<string, (xml: Xml, globalSets: GlobalValueSets) => f.FieldSpec> = {
  Text: (xml) => f.text(xml.number('length', 1300)),
  TextArea: () => f.textArea(),
  LongTextArea: (xml) => f.longText(xml.number('length', 32768)),
  Html: (xml) => f.longText(xml.number('length', 32768)),
  EncryptedText: (xml) => f.longText(xml.number('length', 175), { type: 'encryptedstring' }),
  Email: () => f.email(),
  Phone: () => f.phone(),
  Url: () => f.url(),
  Checkbox: (xml) => f.checkbox({ defaultValue: xml.flag('defaultValue') }),
  Number: (xml) => f.number(...digits(xml)),
  Currency: (xml) => f.currency(...digits(xml)),
  Percent: (xml) => f.percent(...digits(xml)),
  Date: () => f.date(),
  DateTime: () => f.dateTime(),
  Time: () => f.spec('time', f.UNGROUPABLE),
  Picklist: (xml, sets) => f.picklist([], valueSetTraits(xml.child('valueSet'), sets)),
  MultiselectPicklist: (xml, sets) =>
    f.spec(
      'multipicklist',
      { length: 4099, sortable: false },
      f.UNGROUPABLE,
      valueSetTraits(xml.child('valueSet'), sets),
    ),
  AutoNumber: autoNumberSpec,
  Summary: () => f.number(18, 0, f.READ_ONLY),
  Hierarchy: (xml) => f.lookup('User', relationship(xml)),
  Lookup: (xml) =>
    f.lookup(xml.need('referenceTo'), relationship(xml), ON_PARENT_DELETE[xml.text('deleteConstraint') ?? ''] ?? {}),
  MasterDetail: (xml) =>
    f.lookup(xml.need('referenceTo'), relationship(xml), f.CASCADE, f.REQUIRED, {
      masterDetail: true,
      updateable: xml.flag('reparentableMasterDetail'),
    }),
};

export function autoNumberSpec(xml: Xml): f.FieldSpec {
  const format = xml.text('displayFormat') ?? '{0}';
  const first = xml.number('startingNumber', 1);
  const autoNumber = (serial: number, now: Date): string => {
    const [YYYY = '', MM, DD] = now.toISOString().slice(0, 10).split('-');
    const parts: Record<string, string | undefined> = { YYYY, YY: YYYY.slice(2), MM, DD };
    const count = String(first + serial - 1);
    return format.replace(
      /\{(0+|YYYY|YY|MM|DD)\}/g,
      (_, part: string) => parts[part] ?? count.padStart(part.length, '0'),
    );
  };
  return f.text(30, f.READ_ONLY, f.DEFAULTED, f.UNGROUPABLE, { nillable: false, autoNumber });
}

/** Adds the custom fields. Formulas and roll-ups get their types here, and their logic once all fields exist. */
export async function loadFields(project: Project): Promise<FieldSources> {
  const globalSets = await loadValueSets(project);
  const sources: FieldSources = new Map();
  await project.source.each('field', (component) => {
    const { name, xml } = component;
    for (const objectName of component.object === 'Activity' ? ['Task', 'Event'] : [component.object]) {
      const object = project.object(objectName);
      if (name.endsWith('__c')) sources.set(addCustomField(project, object, component, globalSets), component);
      else project.field(object, name).inlineHelpText = xml.text('inlineHelpText');
      if (xml.has('lookupFilter')) project.source.skip(component.file, 'its lookup filter is not enforced');
    }
  });
  return sources;
}

function addCustomField(project: Project, object: SObject, { name, xml }: Component, sets: GlobalValueSets): Field {
  const toSpec = FIELD_TYPES[xml.need('type')];
  if (!toSpec) throw new Error(`fields of type ${xml.need('type')} are not modelled`);
  const spec = toSpec(xml, sets);
  if (spec.masterDetail) makeDetail(object, project.object(xml.need('referenceTo')), name);
  const [unique, externalId] = [xml.flag('unique'), xml.flag('externalId')];
  return addField(object, name, {
    ...spec,
    label: xml.text('label') ?? name,
    inlineHelpText: xml.text('inlineHelpText'),
    unique,
    externalId,
    idLookup: unique || externalId,
    caseSensitive: xml.flag('caseSensitive'),
    ...(xml.flag('required') && f.REQUIRED),
    ...(xml.has('formula') && { ...f.READ_ONLY, ...f.UNGROUPABLE, defaultValue: undefined, defaultedOnCreate: false }),
  });
}

/** A detail record has no owner: its master decides who may see it. */
function makeDetail(object: SObject, master: SObject, field: string): void {
  if (!object.custom || object === master) throw new Error(`${object.name} cannot be a detail of ${master.name}`);
  object.sharing = 'ControlledByParent';
  object.sharingParents.push(field);
  object.fields.delete('ownerid');
  object.parents.delete('owner');
}
