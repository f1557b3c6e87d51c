import { ReinsError } from '../../core/errors.ts';
import { findField, nameFieldOf } from '../../salesforce/fields.ts';
import { metadataXml } from '../../salesforce/metadata/xml.ts';
import type { FieldDescribe, ObjectDescribe, OrgReader } from '../../salesforce/org.ts';
import { fieldShape, type Parent } from './field-shape.ts';
import { changedValueSets } from './value-sets.ts';

export interface Shape {
  objects: ObjectDescribe[];
  /** Metadata in source format, by its path in a package directory. */
  files: Record<string, string>;
  /** What differs from the real org. */
  notes: string[];
}

interface Orgs {
  real: OrgReader;
  /** Any practice org, for the standard objects that all of them have. */
  practice: OrgReader;
  /** The custom objects that the team's project already defines. */
  own: string[];
}

/** The chosen objects as a practice org can load them. It reads describes and picklists, and no record. */
export async function takeShape(orgs: Orgs, names: string[]): Promise<Shape> {
  const described = await Promise.all(names.map((name) => orgs.real.describe(name)));
  const objects = [...new Map(described.map((object) => [object.name, object])).values()];
  const standard = (await orgs.practice.listObjects()).flatMap(({ name, custom }) => (custom ? [] : name));
  const lacking = objects.find(({ name }) => !name.endsWith('__c') && !standard.includes(name));
  if (lacking) {
    const next = `Leave it out. It takes custom objects, and these: ${standard.join(', ')}.`;
    throw new ReinsError('input', 'object_not_modelled', `The practice org cannot hold ${lacking.name}.`, next);
  }
  const taker = new ShapeTaker(orgs, new Set([...standard, ...orgs.own, ...objects.map(({ name }) => name)]));
  for (const object of objects) await taker.take(object);
  return { objects, files: taker.files, notes: taker.notes };
}

class ShapeTaker {
  readonly files: Shape['files'] = {};
  readonly notes: string[] = [];
  readonly #orgs: Orgs;
  readonly #present: Set<string>;

  constructor(orgs: Orgs, present: Set<string>) {
    this.#orgs = orgs;
    this.#present = present;
  }

  async take(object: ObjectDescribe): Promise<void> {
    const { name } = object;
    if (name.endsWith('__c')) this.#add(['objects', name, name], 'object', 'CustomObject', objectShape(object));
    else await this.#compareStandard(object);
    const taken: FieldDescribe[] = [];
    for (const field of object.fields.filter((each) => each.name.endsWith('__c'))) {
      if (await this.#takeField(object, field)) taken.push(field);
    }
    const types = object.recordTypeInfos.filter(({ master }) => !master);
    for (const { developerName: fullName, name: label } of types) {
      this.#add(['objects', name, 'recordTypes', fullName], 'recordType', 'RecordType', {
        fullName,
        active: true,
        label,
      });
    }
    const access = accessTo(object, taken, types);
    this.#add(['permissionsets', `Practice_${name.replace(/_+/g, '_')}`], 'permissionset', 'PermissionSet', access);
  }

  async #takeField(object: ObjectDescribe, field: FieldDescribe): Promise<boolean> {
    const parent = await this.#parentOf(object, field);
    const shape = fieldShape(field, parent);
    const note = (words: string): void => void this.notes.push(`${object.name}.${field.name} ${words}.`);
    if (!shape) note(`is left out: the practice org has no fields of type ${field.type}`);
    else if (field.type === 'reference' && !parent)
      note(`is text, as ${field.referenceTo.join(' or ')} was not chosen`);
    else if (field.calculated && !('formula' in shape))
      note('is a plain field, as the org does not say how it is computed');
    else if (field.dependentPicklist) note(`does not depend on ${field.controllerName} here`);
    if (shape) this.#add(['objects', object.name, 'fields', field.name], 'field', 'CustomField', shape);
    return shape !== undefined;
  }

  async #parentOf(child: ObjectDescribe, { name, referenceTo: [object] }: FieldDescribe): Promise<Parent | undefined> {
    if (!object || !this.#present.has(object)) return undefined;
    const { childRelationships } = await this.#orgs.real.describe(object);
    const link = childRelationships.find(({ childSObject, field }) => childSObject === child.name && field === name);
    return { object, relationshipName: link?.relationshipName?.replace(/__r$/, '') };
  }

  async #compareStandard(object: ObjectDescribe): Promise<void> {
    const usual = await this.#orgs.practice.describe(object.name);
    const lacking = object.fields.filter(({ name }) => !name.includes('__') && !findField(usual, name));
    const names = lacking.map(({ name }) => name).filter((name) => name !== 'RecordTypeId');
    if (names.length > 0) this.notes.push(`${object.name} lacks these standard fields: ${names.join(', ')}.`);
    for (const { name, values } of await changedValueSets(this.#orgs.real, object, usual)) {
      if (values)
        this.#add(['standardValueSets', name], 'standardValueSet', 'StandardValueSet', { standardValue: values });
      else this.notes.push(`${name} keeps its usual values, as the org does not say what yours mean.`);
    }
  }

  #add(path: string[], suffix: string, root: string, content: object): void {
    const odd = path.find((part) => !/^\w+$/.test(part));
    if (odd) throw new ReinsError('salesforce', 'invalid_name', `The org gave ${JSON.stringify(odd)} as an API name.`);
    this.files[`${path.join('/')}.${suffix}-meta.xml`] = metadataXml(root, content);
  }
}

function objectShape(object: ObjectDescribe): object {
  const { label, labelPlural: pluralLabel, searchable: enableSearch, childRelationships } = object;
  const name = nameFieldOf(object);
  const type = name?.autoNumber ? { type: 'AutoNumber', displayFormat: '{0000}' } : { type: 'Text' };
  const enableActivities = childRelationships.some(({ childSObject }) => childSObject === 'Task');
  const nameField = { label: name?.label ?? 'Name', ...type };
  return { label, pluralLabel, nameField, enableSearch, enableActivities, sharingModel: 'ReadWrite' };
}

/** Lets `rep` and `support` work with the object, as a describe says nothing of anyone's real permissions. */
function accessTo(
  { name, label }: ObjectDescribe,
  fields: FieldDescribe[],
  types: { developerName: string }[],
): object {
  return {
    label: `Practice: ${label}`,
    objectPermissions: { object: name, allowRead: true, allowCreate: true, allowEdit: true, allowDelete: true },
    fieldPermissions: fields.map((field) => ({
      field: `${name}.${field.name}`,
      readable: true,
      editable: !field.calculated,
    })),
    recordTypeVisibilities: types.map(({ developerName }) => ({
      recordType: `${name}.${developerName}`,
      visible: true,
    })),
  };
}
