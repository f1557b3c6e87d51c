import * as f from '../schema/fields.ts';
import type { SharingModel } from '../schema/model.ts';
import { defineObject, RECORD_FIELDS, USER_OR_QUEUE_OWNER } from '../schema/objects.ts';
import { autoNumberSpec } from './fields.ts';
import type { Project } from './project.ts';
import type { Component } from './source.ts';
import type { Xml } from './xml.ts';

const SHARING_MODELS: Record<string, SharingModel> = {
  Private: 'Private',
  Read: 'Read',
  ReadSelect: 'Read',
  ReadWrite: 'ReadWrite',
  ReadWriteTransfer: 'ReadWrite',
  FullAccess: 'ReadWrite',
  ControlledByParent: 'ControlledByParent',
};

/** Adds custom objects, without their fields as yet, and sets the sharing model of any object. */
export async function loadObjects(project: Project): Promise<void> {
  let customCount = 0;
  await project.source.each('object', (component) => {
    const { name, xml } = component;
    if (name === 'Activity') return;
    if (name.includes('__') && !project.objects.has(name.toLowerCase()))
      addCustomObject(project, component, customCount++);
    const object = project.object(name);
    object.sharing = SHARING_MODELS[xml.text('sharingModel') ?? ''] ?? object.sharing;
    if (xml.has('enableFeeds')) object.feedEnabled = xml.flag('enableFeeds');
  });
}

function addCustomObject(project: Project, { name, xml }: Component, position: number): void {
  if (!name.endsWith('__c') || xml.has('customSettingsType')) {
    throw new Error('custom settings, custom metadata, events, big objects and external objects are not modelled');
  }
  const label = xml.need('label');
  const object = defineObject(name, {
    keyPrefix: `a${position.toString(36).padStart(2, '0')}`,
    label,
    labelPlural: xml.text('pluralLabel') ?? label,
    idLabel: 'Record ID',
    custom: true,
    searchable: xml.flag('enableSearch'),
    activities: xml.flag('enableActivities'),
    fields: { OwnerId: USER_OR_QUEUE_OWNER, Name: nameSpec(xml.child('nameField'), label), ...RECORD_FIELDS },
  });
  project.objects.set(name.toLowerCase(), object);
}

/** A text name may be left out through the API, although the page requires it. */
function nameSpec(xml: Xml, objectLabel: string): f.FieldSpec {
  const traits = [f.ALWAYS_VISIBLE, f.DEFAULTED, f.ID_LOOKUP, f.label(xml.text('label') ?? `${objectLabel} Name`)];
  const base = xml.text('type') === 'AutoNumber' ? autoNumberSpec(xml) : f.text(80);
  return Object.assign(base, ...traits, { nameField: true, length: 80 });
}
