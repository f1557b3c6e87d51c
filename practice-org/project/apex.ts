/** Reads what an Apex class declares. Only annotations and signatures are looked at; nothing is compiled. */
import type { ActionParameter, CustomAction, RunMode } from '../schema/automation.ts';
import type { Project } from './project.ts';

const SCALARS: Record<string, ActionParameter['type']> = {
  string: 'STRING',
  boolean: 'BOOLEAN',
  integer: 'INTEGER',
  long: 'INTEGER',
  decimal: 'DOUBLE',
  double: 'DOUBLE',
  date: 'DATE',
  datetime: 'DATETIME',
  id: 'ID',
};

/** Classes run as the user from this version on. */
const USER_MODE_VERSION = 67;

const ANNOTATION = String.raw`(?:\s*\((?<options>[^()]*)\))?`;
const MODIFIERS = String.raw`(?:\s*(?:@\w+|public|global|static|final|transient)\b)*`;
const TYPE = String.raw`[\w.]+(?:\s*<[\w.<>\s]+>|\s*\[\s*\])?`;
const METHOD = new RegExp(
  String.raw`@InvocableMethod${ANNOTATION}${MODIFIERS}\s+(?<returns>${TYPE})\s*\w+\s*\(\s*(?:(?<takes>${TYPE})\s*(?<name>\w+))?\s*\)`,
  'i',
);
const VARIABLE = new RegExp(
  String.raw`@InvocableVariable${ANNOTATION}${MODIFIERS}\s+(?<type>${TYPE})\s*(?<name>\w+)`,
  'gi',
);

export interface ApexClass {
  name: string;
  version: number;
  body: string;
  /** The body with comments and the insides of strings blanked out. Positions are the same in both. */
  code: string;
}

export function readApex(name: string, version: number, body: string): ApexClass {
  const blank = (found: string): string =>
    found.startsWith("'") ? `'${' '.repeat(found.length - 2)}'` : ' '.repeat(found.length);
  return { name, version, body, code: body.replace(/'(?:[^'\\\n]|\\.)*'|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g, blank) };
}

/** The action that a class offers, if it has an invocable method. */
export function invocableOf(project: Project, apex: ApexClass, all: ApexClass[]): CustomAction | undefined {
  if (!/@InvocableMethod/i.test(apex.code)) return undefined;
  const method = METHOD.exec(apex.code);
  if (!method) throw new Error('the signature of its invocable method could not be read');
  const { returns = '', takes, name = '' } = method.groups ?? {};

  const parameters = (listType: string | undefined, bareName: string): ActionParameter[] => {
    const type = elementOf(listType ?? '');
    if (!type) return [];
    const variables = variablesOf(project, type, apex, all);
    return variables.length > 0 ? variables : [parameter(project, bareName, type, new Map())];
  };
  const options = optionsOf(apex, method);
  return {
    kind: 'apex',
    name: apex.name,
    label: options.get('label') ?? apex.name,
    description: options.get('description') ?? null,
    inputs: parameters(takes, name),
    outputs: parameters(returns, 'output'),
    mode: modeOf(apex),
  };
}

function modeOf({ code, version }: ApexClass): RunMode {
  const optsIn = version >= USER_MODE_VERSION || /\bUSER_MODE\b|\bas\s+user\b/i.test(code);
  if (optsIn && !/\bSYSTEM_MODE\b|\bas\s+system\b/i.test(code)) return 'user';
  const declared = /\b(with|without|inherited)\s+sharing\b/i.exec(code)?.[1]?.toLowerCase();
  const shares = declared ? declared !== 'without' : version >= USER_MODE_VERSION;
  return shares ? 'system-with-sharing' : 'system';
}

/** `T` for `List<T>` or `T[]`. */
function elementOf(type: string): string | undefined {
  const match = /^(?:List<(.+)>|(.+)\[\])$/i.exec(type.replace(/\s/g, ''));
  return match?.[1] ?? match?.[2];
}

/** The `name=value` pairs of the annotation that a match starts with. */
function optionsOf({ body }: ApexClass, match: RegExpExecArray): Map<string, string> {
  const start = match.index + match[0].indexOf('(') + 1;
  const text = body.slice(start, start + (match.groups?.options?.length ?? 0));
  const pairs = [...text.matchAll(/(\w+)\s*=\s*(?:'((?:[^'\\]|\\.)*)'|(\w+))/g)];
  return new Map(
    pairs.map(([, key = '', quoted, bare]) => [key.toLowerCase(), quoted?.replace(/\\(.)/g, '$1') ?? `${bare}`]),
  );
}

/** The invocable variables of an inner class, of another class, or of `Other.Inner`. */
function variablesOf(project: Project, type: string, home: ApexClass, all: ApexClass[]): ActionParameter[] {
  const names = type.toLowerCase().split('.');
  const apex = all.find(({ name }) => name.toLowerCase() === names[0]) ?? home;
  const header = [...apex.code.matchAll(/\bclass\s+(\w+)[^{;]*\{/gi)].find(
    ([, name]) => name?.toLowerCase() === names.at(-1),
  );
  if (!header) return [];
  const start = header.index + header[0].length;
  let end = start;
  for (let depth = 1; depth > 0 && end < apex.code.length; end++) {
    if (apex.code[end] === '{') depth++;
    if (apex.code[end] === '}') depth--;
  }
  return [...apex.code.matchAll(VARIABLE)]
    .filter(({ index }) => index >= start && index < end)
    .map((match) => parameter(project, match.groups?.name ?? '', match.groups?.type ?? '', optionsOf(apex, match)));
}

function parameter(project: Project, name: string, declared: string, options: Map<string, string>): ActionParameter {
  const element = elementOf(declared);
  const type = element ?? declared;
  const scalar = SCALARS[type.toLowerCase()];
  const sobjectType = project.objects.get(type.toLowerCase())?.name;
  return {
    name,
    label: options.get('label') ?? name,
    description: options.get('description') ?? null,
    required: options.get('required')?.toLowerCase() === 'true',
    list: element !== undefined,
    ...(scalar ? { type: scalar } : sobjectType ? { type: 'SOBJECT', sobjectType } : { type: null, apexClass: type }),
  };
}
