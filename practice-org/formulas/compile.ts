/**
 * Salesforce formulas, run by sformula. That library knows plain variables and upper-case functions, so whatever
 * needs the org (field paths, `$User`, ISCHANGED, TODAY) is first swapped for a variable that we fill in.
 */
import type { FormulaReturnType, SyncParseOptions } from 'sformula';
import { toLongId } from '../schema/ids.ts';
import type { Field, FieldType, Formula, FormulaScope, Value } from '../schema/model.ts';
import { pathName } from '../schema/objects.ts';

export interface FormulaOptions {
  /** The fields along a path from the formula's object, or from User. Throws when there is no such path. */
  resolve(path: string, from?: 'User'): Promise<Field[]>;
  returns: FieldType;
  scale?: number;
  blankAsZero?: boolean;
}

interface Variable {
  type: FieldType;
  read(scope: FormulaScope): Value;
}

type InputTypes = NonNullable<SyncParseOptions['inputTypes']>;

const PATH = String.raw`[$A-Za-z][\w.:]*`;
const TOKEN = new RegExp(
  [
    String.raw`(?<comment>/\*[\s\S]*?\*/)`,
    String.raw`(?<literal>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\d[\d.]*)`,
    String.raw`(?<special>ISCHANGED|PRIORVALUE|ISNEW|ISCLONE|TODAY|BR)\s*\(\s*(?<argument>${PATH})?\s*\)`,
    String.raw`(?<name>${PATH})(?<call>\s*\()?`,
  ].join('|'),
  'gi',
);

const TEXT = { argument: { type: 'string' }, optional: false } as const;

/** Functions that the library lacks, or defines for a type that we do not use. */
const OWN_TYPES: InputTypes = {
  OWN_REGEX: { type: 'function', arguments: [TEXT, TEXT], returns: { type: 'boolean' } },
  OWN_CASESAFEID: { type: 'function', arguments: [TEXT], returns: { type: 'string' } },
};
const OWN_FUNCTIONS = {
  OWN_REGEX: (text: string | null, pattern: string) => new RegExp(`^(?:${pattern})$`).test(text ?? ''),
  OWN_CASESAFEID: (id: string | null) => id && toLongId(id),
};

/** Throws, with the reason, when the formula is wrong or uses something that the practice org lacks. */
export async function compileFormula(source: string, options: FormulaOptions): Promise<Formula> {
  const { parseSync } = await import('sformula');
  const { text, variables } = await extractVariables(source, options);
  const inputTypes = { ...OWN_TYPES };
  for (const [name, { type }] of variables) inputTypes[name] = { type: libraryType(type) };
  const returnType = libraryType(options.returns) as FormulaReturnType;
  const compiled = parseSync(text, { inputTypes, returnType, scale: options.scale, blankAsZero: options.blankAsZero });

  function evaluate(scope: FormulaScope): Value {
    const context: Record<string, unknown> = { ...OWN_FUNCTIONS };
    for (const [name, { type, read }] of variables) context[name] = toLibrary(type, read(scope));
    try {
      return fromLibrary(options.returns, compiled.evaluate(context));
    } catch {
      return null;
    }
  }
  return { source, evaluate };
}

async function extractVariables(
  source: string,
  options: FormulaOptions,
): Promise<{ text: string; variables: Map<string, Variable> }> {
  const variables = new Map<string, Variable>();
  const declare = (variable: Variable): string => {
    const name = `v${variables.size}`;
    variables.set(name, variable);
    return name;
  };
  let text = '';
  let done = 0;
  for (const match of source.matchAll(TOKEN)) {
    const { literal, special, argument = '', name, call } = match.groups ?? {};
    const upper = name?.toUpperCase() ?? '';
    text += source.slice(done, match.index);
    done = match.index + match[0].length;
    if (literal) text += literal;
    else if (special) text += declare(await specialVariable(special.toUpperCase(), argument, options));
    else if (call) text += `OWN_${upper}` in OWN_FUNCTIONS ? `OWN_${upper}(` : `${upper}(`;
    else if (['TRUE', 'FALSE', 'NULL'].includes(upper)) text += upper.toLowerCase();
    else if (name) text += declare(await pathVariable(name, options));
  }
  return { text: text + source.slice(done), variables };
}

async function specialVariable(name: string, argument: string, options: FormulaOptions): Promise<Variable> {
  if (name === 'BR') return { type: 'string', read: () => '<br>' };
  if (name === 'ISCLONE') return { type: 'boolean', read: () => false };
  if (name === 'ISNEW') return { type: 'boolean', read: ({ isNew }) => isNew === true };
  if (name === 'TODAY') return { type: 'date', read: ({ user }) => today(user.timeZone) };

  const [field, beyond] = await options.resolve(argument);
  if (!field || beyond) throw new Error(`${name} takes a field of the record itself`);
  const prior = (scope: FormulaScope): Value => (scope.prior ? scope.prior(field.name) : scope.read(field.name));
  if (name === 'PRIORVALUE') return { type: field.type, read: prior };
  return { type: 'boolean', read: (scope) => prior(scope) !== scope.read(field.name) };
}

async function pathVariable(path: string, options: FormulaOptions): Promise<Variable> {
  const [, global = '', rest = ''] = /^\$(\w+)\.(.+)$/.exec(path.toLowerCase()) ?? [];
  if (global === 'permission') {
    const isWanted = (name: string): boolean => name.toLowerCase() === rest;
    return { type: 'boolean', read: ({ user }) => [...user.permissions.customPermissions].some(isWanted) };
  }
  if (global === 'profile' && rest === 'name') return { type: 'string', read: ({ user }) => user.profileName };
  if (global === 'recordtype') return pathVariable(path.slice(1), options);
  if (global && global !== 'user') throw new Error(`the practice org has no ${path}`);

  // `Owner:User.Email` names one target of a polymorphic field; the path alone finds it.
  const fields = await (global ? options.resolve(rest, 'User') : options.resolve(path.replace(/:\w+/g, '')));
  const name = pathName(fields);
  return { type: fields.at(-1)?.type ?? 'string', read: (scope) => (global ? scope.readUser(name) : scope.read(name)) };
}

const dayFormats = new Map<string, Intl.DateTimeFormat>();

function today(timeZone: string): string {
  const format = dayFormats.get(timeZone) ?? new Intl.DateTimeFormat('sv-SE', { timeZone });
  dayFormats.set(timeZone, format);
  return format.format(new Date());
}

const SHARED_TYPES = [
  'boolean',
  'currency',
  'percent',
  'date',
  'datetime',
  'time',
  'picklist',
  'multipicklist',
] as const;

function libraryType(type: FieldType): (typeof SHARED_TYPES)[number] | 'number' | 'string' {
  if (type === 'int' || type === 'double') return 'number';
  return SHARED_TYPES.find((shared) => shared === type) ?? 'string';
}

/** Formulas see ids in their 15-character form. */
function toLibrary(type: FieldType, value: Value): Value {
  if (typeof value !== 'string') return type === 'boolean' ? value === true : value;
  if (type === 'id' || type === 'reference') return value.slice(0, 15);
  return type === 'datetime' ? value.replace('+0000', 'Z') : value;
}

function fromLibrary(type: FieldType, value: Value | undefined): Value {
  if (value === undefined || (typeof value === 'number' && !Number.isFinite(value))) return null;
  if (type === 'datetime' && typeof value === 'string') return new Date(value).toISOString().replace('Z', '+0000');
  return value;
}
