import type { SObject } from '../model.ts';
import { defineObject, type Objects } from '../objects.ts';
import { CUSTOMER_OBJECTS } from './customers.ts';
import { MARKETING_OBJECTS } from './marketing.ts';
import { SALES_OBJECTS } from './sales.ts';
import { SERVICE_OBJECTS } from './service.ts';
import { SETUP_OBJECTS } from './setup.ts';

/** A fresh copy of the standard objects, for one project to extend. */
export function standardObjects(): Objects {
  const specs = { ...CUSTOMER_OBJECTS, ...SALES_OBJECTS, ...MARKETING_OBJECTS, ...SERVICE_OBJECTS, ...SETUP_OBJECTS };
  return new Map(Object.entries(specs).map(([name, spec]) => [name.toLowerCase(), defineObject(name, spec)]));
}

const takesActivities = (object: SObject): boolean => object.activities;

const OPEN_REFERENCES: [object: string, field: string, accepts: (target: SObject) => boolean][] = [
  ['task', 'whatid', takesActivities],
  ['event', 'whatid', takesActivities],
  ['emailmessage', 'relatedtoid', takesActivities],
  ['feeditem', 'parentid', (target) => target.feedEnabled],
  ['processinstance', 'targetobjectid', (target) => target.custom || target.fields.has('ownerid')],
];

/** Gives targets to the references that can point at a project's own objects. */
export function aimOpenReferences(objects: Objects): void {
  for (const [object, name, accepts] of OPEN_REFERENCES) {
    const field = objects.get(object)?.fields.get(name);
    const targets = [...objects.values()].filter(accepts).map((target) => target.name);
    if (field) field.referenceTo = targets.sort();
  }
}
