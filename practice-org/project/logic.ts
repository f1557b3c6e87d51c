/** Formulas, defaults, roll-ups and validation rules: the parts of a schema that name other fields. */
import { compileFormula, type FormulaOptions } from '../formulas/compile.ts';
import { type Criterion, compileCriteria } from '../formulas/criteria.ts';
import type { Field, Formula, RollUp, SObject } from '../schema/model.ts';
import { pathName } from '../schema/objects.ts';
import type { FieldSources } from './fields.ts';
import type { Project } from './project.ts';
import { reasonOf } from './source.ts';
import type { Xml } from './xml.ts';

type Resolve = (object: SObject, path: string) => Promise<Field[]>;

const OPERATIONS: RollUp['operation'][] = ['count', 'sum', 'min', 'max'];

/** Compiles each field after those that it reads. A field that cannot be compiled is dropped, and so are its readers. */
export async function compileFields(project: Project, sources: FieldSources): Promise<void> {
  const waiting = new Map(sources);
  const underWay = new Set<Field>();

  const resolve: Resolve = async (object, path) => {
    const field = project.field(object, path);
    if (underWay.has(field)) throw new Error(`it depends on itself, through ${field.name}`);
    await settle(field);
    return project.path(object, path);
  };

  async function settle(field: Field): Promise<void> {
    const component = waiting.get(field);
    if (!component) return;
    waiting.delete(field);
    underWay.add(field);
    try {
      await compileField(project, field, component.xml, resolve);
    } catch (cause) {
      const isComputed = !field.createable;
      if (isComputed) project.object(field.object).fields.delete(field.name.toLowerCase());
      project.source.skip(component.file, `${isComputed ? '' : 'its default value is not set: '}${reasonOf(cause)}`);
    }
    underWay.delete(field);
  }

  for (const field of sources.keys()) await settle(field);
}

async function compileField(project: Project, field: Field, xml: Xml, resolve: Resolve): Promise<void> {
  const object = project.object(field.object);
  const options = { resolve: resolverFor(project, object, resolve), returns: field.type, scale: field.scale };
  if (xml.text('type') === 'Summary') {
    await compileRollUp(project, field, xml, resolve);
  } else if (xml.has('formula')) {
    const blankAsZero = xml.text('formulaTreatBlanksAs') === 'BlankAsZero';
    field.formula = await compileFormula(xml.need('formula'), { ...options, blankAsZero });
  } else if (xml.text('defaultValue') && field.type !== 'boolean') {
    const returns = field.type.endsWith('picklist') ? 'string' : field.type;
    field.defaultFormula = await compileFormula(xml.need('defaultValue'), { ...options, returns });
    field.defaultedOnCreate = true;
  }
}

function resolverFor(project: Project, object: SObject, resolve?: Resolve): FormulaOptions['resolve'] {
  return async (path, from) => {
    const start = from ? project.object(from) : object;
    return resolve ? resolve(start, path) : project.path(start, path);
  };
}

/** Metadata writes a field as `Object.Field`. */
const withoutObject = (name: string): string => name.slice(name.indexOf('.') + 1);

async function compileRollUp(project: Project, field: Field, xml: Xml, resolve: Resolve): Promise<void> {
  const key = xml.need('summaryForeignKey');
  const child = project.object(key.split('.')[0] ?? '');
  const operation = OPERATIONS.find((each) => each === xml.need('summaryOperation').toLowerCase());
  if (!operation) throw new Error(`a roll-up cannot ${xml.need('summaryOperation')}`);
  const filters = xml.all('summaryFilterItems');
  for (const filter of filters) await resolve(child, withoutObject(filter.need('field')));

  const [summarized] = operation === 'count' ? [] : await resolve(child, withoutObject(xml.need('summarizedField')));
  if (summarized) Object.assign(field, { type: summarized.type, scale: summarized.scale });
  field.rollUp = {
    operation,
    childObject: child.name,
    foreignKey: project.field(child, withoutObject(key)).name,
    field: summarized?.name,
    includes: compileCriteria(filters.map((filter) => criterionOf(project, child, filter))),
  };
}

/** Reads one `field`, `operation`, `value` row, whose field is on `object` or on one of its parents. */
export function criterionOf(project: Project, object: SObject, xml: Xml): Criterion {
  if (xml.has('valueField')) throw new Error('a filter that compares two fields is not supported');
  const name = xml.need('field');
  const path = name.toLowerCase().startsWith(`${object.name.toLowerCase()}.`) ? withoutObject(name) : name;
  return {
    field: project.field(object, path),
    path: pathName(project.path(object, path)),
    operation: xml.need('operation'),
    value: xml.text('value') ?? '',
  };
}

export function compileCondition(project: Project, object: SObject, source: string): Promise<Formula> {
  return compileFormula(source, { resolve: resolverFor(project, object), returns: 'boolean' });
}

export async function loadValidationRules(project: Project): Promise<void> {
  await project.source.each('validationRule', async ({ name, object: objectName, xml }) => {
    if (!xml.flag('active')) throw new Error('the rule is inactive');
    const object = project.object(objectName);
    object.validationRules.push({
      name,
      formula: await compileCondition(project, object, xml.need('errorConditionFormula')),
      message: xml.need('errorMessage'),
      field: object.fields.get(xml.text('errorDisplayField')?.toLowerCase() ?? '')?.name,
    });
  });
}
