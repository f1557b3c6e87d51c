/** The describe resources. Each shows one user's view: what they cannot read is left out, and flags are theirs. */
import { fieldAccess, objectAccess } from './access.ts';
import { MASTER_RECORD_TYPE_ID } from './ids.ts';
import type { Field, FieldType, ObjectAccess, OrgUser, RecordType, SObject } from './model.ts';
import type { OrgModel } from './org-model.ts';

type Description = Record<string, unknown>;

const SOAP_TYPES: Partial<Record<FieldType, string>> = {
  id: 'tns:ID',
  reference: 'tns:ID',
  boolean: 'xsd:boolean',
  int: 'xsd:int',
  double: 'xsd:double',
  currency: 'xsd:double',
  percent: 'xsd:double',
  date: 'xsd:date',
  datetime: 'xsd:dateTime',
  time: 'xsd:time',
  base64: 'xsd:base64Binary',
  address: 'urn:address',
  location: 'urn:location',
};

export function describeGlobal(model: OrgModel, user: OrgUser, version: string): Description {
  const sobjects = [...model.objects.values()]
    .filter((object) => objectAccess(user, object).read)
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map((object) => describeSummary(user, object, version));
  return { encoding: 'UTF-8', maxBatchSize: 200, sobjects };
}

export function describeSummary(user: OrgUser, object: SObject, version: string): Description {
  const access = objectAccess(user, object);
  const path = `/services/data/v${version}/sobjects/${object.name}`;
  const holdsData = object.searchable && object.fields.has('isdeleted');
  return {
    activateable: false,
    createable: access.create,
    custom: object.custom,
    customSetting: false,
    deletable: access.delete,
    deprecatedAndHidden: false,
    feedEnabled: object.feedEnabled,
    hasSubtypes: false,
    isSubtype: false,
    keyPrefix: object.keyPrefix || null,
    label: object.label,
    labelPlural: object.labelPlural,
    layoutable: object.createable,
    mergeable: access.delete && object.fields.has('masterrecordid'),
    mruEnabled: holdsData,
    name: object.name,
    queryable: true,
    replicateable: object.fields.has('systemmodstamp'),
    retrieveable: true,
    searchable: object.searchable,
    triggerable: object.createable,
    undeletable: access.delete && isUndeletable(object),
    updateable: access.edit,
    urls: { rowTemplate: `${path}/{ID}`, describe: `${path}/describe`, sobject: path },
  };
}

/** Whether a deleted record can be restored by itself, rather than only along with its parent. */
export function isUndeletable(object: SObject): boolean {
  return object.fields.has('isdeleted') && (object.custom || object.searchable) && object.name !== 'FeedItem';
}

export function describeObject(model: OrgModel, user: OrgUser, object: SObject, version: string): Description {
  const access = objectAccess(user, object);
  const visibleChildren = object.children.filter(({ childObject, field }) => {
    const child = model.objects.get(childObject.toLowerCase());
    return child && objectAccess(user, child).read && fieldAccess(user, field).read;
  });
  return {
    ...describeSummary(user, object, version),
    actionOverrides: [],
    childRelationships: visibleChildren.map(({ childObject, field, name }) => ({
      cascadeDelete: field.onParentDelete === 'cascade',
      childSObject: childObject,
      deprecatedAndHidden: false,
      field: field.name,
      junctionIdListNames: [],
      junctionReferenceTo: [],
      relationshipName: name ?? null,
      restrictedDelete: field.onParentDelete === 'restrict',
    })),
    fields: [...object.fields.values()]
      .filter((field) => fieldAccess(user, field).read)
      .map((field) => describeField(user, object, access, field)),
    namedLayoutInfos: [],
    recordTypeInfos: describeRecordTypes(user, object),
    supportedScopes: [],
  };
}

function describeField(user: OrgUser, object: SObject, access: ObjectAccess, field: Field): Description {
  const { edit } = fieldAccess(user, field);
  const isId = field.type === 'id' || field.type === 'reference';
  return {
    aggregatable: field.sortable && field.type !== 'boolean',
    autoNumber: field.autoNumber !== undefined,
    byteLength: isId ? 18 : field.length * 3,
    calculated: field.custom && (field.formula ?? field.rollUp) !== undefined,
    calculatedFormula: field.formula?.source || null,
    cascadeDelete: field.masterDetail === true,
    caseSensitive: field.caseSensitive,
    compoundFieldName: field.compoundFieldName ?? null,
    controllerName: field.controllerName ?? null,
    createable: field.createable && access.create && edit,
    custom: field.custom,
    defaultValue: field.type === 'boolean' ? (field.defaultValue ?? false) : null,
    defaultValueFormula: field.defaultFormula?.source ?? null,
    defaultedOnCreate: field.defaultedOnCreate,
    dependentPicklist: field.controllerName !== undefined,
    deprecatedAndHidden: false,
    digits: field.type === 'int' ? 8 : 0,
    encrypted: field.type === 'encryptedstring',
    externalId: field.externalId,
    extraTypeInfo: field.type === 'textarea' ? 'plaintextarea' : null,
    filterable: field.filterable,
    groupable: field.groupable,
    htmlFormatted: false,
    idLookup: field.idLookup,
    inlineHelpText: field.inlineHelpText ?? null,
    label: field.label,
    length: field.length,
    name: field.name,
    nameField: field.nameField,
    namePointing: field.referenceTo.length > 1,
    nillable: field.nillable,
    permissionable: field.permissionable,
    picklistValues: describePicklist(object, field),
    polymorphicForeignKey: field.referenceTo.length > 1,
    precision: field.precision,
    referenceTo: field.referenceTo,
    relationshipName: field.relationshipName ?? null,
    relationshipOrder: field.masterDetail ? object.sharingParents.indexOf(field.name) : null,
    restrictedDelete: field.custom && field.onParentDelete === 'restrict',
    restrictedPicklist: field.restrictedPicklist,
    scale: field.scale,
    soapType: SOAP_TYPES[field.type] ?? 'xsd:string',
    sortable: field.sortable,
    type: field.type,
    unique: field.unique,
    updateable: field.updateable && access.edit && edit,
  };
}

/** The values of the field that a dependent picklist depends on, in the order that `validFor` counts them. */
export function controllingValues(object: SObject, field: Field): string[] {
  const controller = object.fields.get(field.controllerName?.toLowerCase() ?? '');
  if (controller?.type === 'boolean') return ['false', 'true'];
  return controller?.picklistValues.filter(({ active }) => active).map(({ value }) => value) ?? [];
}

function describePicklist(object: SObject, field: Field): Description[] {
  const controlling = controllingValues(object, field);
  return field.picklistValues
    .filter(({ active }) => active)
    .map(({ value, label, validFor }) => ({
      active: true,
      defaultValue: value === field.defaultValue,
      label,
      validFor: validFor ? toBitmap(controlling.map((each) => validFor.includes(each))) : null,
      value,
    }));
}

/** Base64 of the bits, high bit first, in whole groups of three bytes. */
function toBitmap(bits: boolean[]): string {
  const bytes = Buffer.alloc(Math.ceil(bits.length / 24) * 3);
  bits.forEach((set, index) => {
    if (set) bytes[index >> 3] = (bytes[index >> 3] ?? 0) | (0x80 >> (index % 8));
  });
  return bytes.toString('base64');
}

function describeRecordTypes(user: OrgUser, object: SObject): Description[] {
  const usual = user.defaultRecordTypes.get(object.name.toLowerCase());
  const describe = (type: Omit<RecordType, 'picklists'>, available: boolean): Description => ({
    active: type.active,
    available,
    defaultRecordTypeMapping: type.id === (usual?.id ?? MASTER_RECORD_TYPE_ID),
    developerName: type.developerName,
    master: type.id === MASTER_RECORD_TYPE_ID,
    name: type.label,
    recordTypeId: type.id,
  });
  const isGranted = (type: RecordType): boolean =>
    user.permissions.recordTypes.has(`${object.name}.${type.developerName}`.toLowerCase());
  return [
    ...object.recordTypes.map((type) => describe(type, type.active && isGranted(type))),
    describe({ id: MASTER_RECORD_TYPE_ID, developerName: 'Master', label: 'Master', active: true }, true),
  ];
}
