import type { Value } from '../../core/json.ts';
import { fold } from '../../files/header.ts';
import type { Cell } from '../../files/source.ts';
import { fieldOf, isRequiredOnCreate } from '../../salesforce/fields.ts';
import type { FieldDescribe, ObjectDescribe, OrgReader } from '../../salesforce/org.ts';
import { assertMayChange, type Writing, writableField } from '../changes/values.ts';
import type { FileMappingConfig } from './config.ts';
import { CLEAR } from './convert.ts';
import { type Lookup, resolveLookup } from './lookups.ts';
import { unsound } from './problems.ts';

const WRITINGS = { insert: ['create'], update: ['update'], upsert: ['create', 'update'] } as const;
const ASSIGNED_OBJECTS = ['Lead', 'Case'];
const UNMATCHABLE_TYPES = ['boolean', 'datetime', 'time', 'multipicklist'];

/** One field, and where its values come from. */
export interface Column {
  /** The file's header or, for a fixed value, the field as the admin wrote it. */
  header: string;
  /** As the admin wrote it. */
  target: string;
  field: FieldDescribe;
  /** Set when a cell names a parent, whose id the field takes. */
  lookup?: Lookup | undefined;
  fixed?: Cell;
  createOnly?: boolean;
  /** By folded text. */
  translations?: Map<string, Cell>;
  anyValue?: boolean;
}

/** A tool's settings, checked against the org as one user sees it. */
export interface Mapping {
  config: FileMappingConfig;
  object: ObjectDescribe;
  writings: readonly Writing[];
  /** Those from the file come first. */
  columns: Column[];
  key: Column | undefined;
  /** What a new record cannot do without. */
  required: FieldDescribe[];
}

export async function resolveMapping(config: FileMappingConfig, org: OrgReader): Promise<Mapping> {
  const object = await org.describe(config.object);
  const writings = WRITINGS[config.operation];
  for (const writing of writings) assertMayChange(object, writing);
  const columns = await Promise.all(
    columnSettings(config).map(async (settings): Promise<Column> => {
      const lookup = await resolveLookup(org, object, settings.target);
      const field = lookup?.field ?? fieldOf(object, settings.target);
      // The rule decides who owns a record, and writing the file's owner back would undo that at the next import.
      const leftToRule = config.assignmentRules && field.name === 'OwnerId' && config.operation === 'upsert';
      return { ...settings, field, lookup, ...(leftToRule && { createOnly: true }) };
    }),
  );
  const key = config.matchKey === undefined ? undefined : keyColumn(fieldOf(object, config.matchKey), columns);
  const mapping = { config, object, writings, columns, key, required: object.fields.filter(isRequiredOnCreate) };
  assertSound(mapping);
  return mapping;
}

function columnSettings({ columns, fixed = {}, fixedOnCreate = {} }: FileMappingConfig): Omit<Column, 'field'>[] {
  const fromFile = Object.entries(columns).map(([header, column]) => {
    if (typeof column === 'string') return { header, target: column };
    const pairs = Object.entries(column.translate ?? {}).map(([from, to]) => [fold(from), asCell(to)] as const);
    return { header, target: column.field, anyValue: column.anyValue, translations: new Map(pairs) };
  });
  const constant = (values: Record<string, Value>, createOnly: boolean): Omit<Column, 'field'>[] =>
    Object.entries(values).map(([target, value]) => ({ header: target, target, fixed: asCell(value), createOnly }));
  return [...fromFile, ...constant(fixed, false), ...constant(fixedOnCreate, true)];
}

function asCell(value: Value): Cell {
  if (value === null) return CLEAR;
  return typeof value === 'number' ? { number: value, text: String(value) } : String(value).trim();
}

function keyColumn(field: FieldDescribe, columns: Column[]): Column {
  if (!field.filterable || UNMATCHABLE_TYPES.includes(field.type)) {
    throw unsound(`Records cannot be matched by ${field.name}.`, 'Choose a text, number, date or id field.');
  }
  const column = columns.find((each) => each.field === field && !each.lookup && each.fixed === undefined);
  if (column) return column;
  throw unsound(`No column holds the matchKey ${field.name}.`, `Map a column straight to ${field.name}.`);
}

function assertSound({ config, object, writings, columns, key, required }: Mapping): void {
  for (const column of columns) {
    const { field } = column;
    if (columns.find((other) => other.field === field) !== column) {
      throw unsound(`${field.name} is given twice.`, 'Map one column to it, or give it one fixed value.');
    }
    if (column.anyValue && field.restrictedPicklist) {
      throw unsound(`${field.name} is a restricted picklist, so it takes only its own values.`, 'Remove anyValue.');
    }
    const updatesOnly = writings.includes('update') && (field.updateable || !writings.includes('create'));
    if (column !== key || config.operation === 'insert') {
      writableField(object, field.name, updatesOnly ? 'update' : 'create');
    }
  }
  const missing = required.filter((field) => !columns.some((column) => column.field === field));
  if (config.operation === 'insert' && missing.length > 0) {
    const names = missing.map(({ name }) => name).join(', ');
    throw unsound(`A new ${object.name} needs ${names}.`, 'Map a column to it, or give it a fixed value.');
  }
  if (config.assignmentRules && !ASSIGNED_OBJECTS.includes(object.name)) {
    throw unsound('Only leads and cases have assignment rules.', 'Remove assignmentRules.');
  }
}
