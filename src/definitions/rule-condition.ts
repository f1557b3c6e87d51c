import type { CelEnv, CelInput, parse } from '@bufbuild/cel';
import { LRUCache } from 'lru-cache';
import { ReinsError } from '../core/errors.ts';
import type { Json } from '../core/json.ts';
import { suggest } from '../core/nearest.ts';
import { resolvePath } from '../salesforce/fields.ts';
import type { FieldDescribe, OrgReader } from '../salesforce/org.ts';

type Expr = ReturnType<typeof parse>['expr'];

const SIDES = ['old', 'new', 'changed'] as const;
type Side = (typeof SIDES)[number];

/** What a condition can read besides a record's fields. */
export type Facts = Record<(typeof FACTS)[number], CelInput>;
const FACTS = ['operation', 'object', 'tool', 'channel', 'count', 'effects', 'args', 'user'] as const;
const TYPE_NAMES = ['bool', 'double', 'int', 'list', 'map', 'null_type', 'string'];

/** Such as `old.Account.Type`, as the admin spelt it. */
interface Mention {
  side: Side;
  written: string[];
}

export interface RuleField extends Mention {
  /** In the org's own casing. */
  path: string;
  field: FieldDescribe;
}

export interface Condition {
  fields: RuleField[];
  /** A field for which `valueFor` gives nothing is unknown. Throws unless the result is `true` or `false`. */
  holds(facts: Facts, valueFor: (field: RuleField) => Json | undefined): boolean;
}

interface Program {
  mentions: Mention[];
  run(bindings: Record<string, CelInput>): boolean;
}

const programs = new LRUCache<string, Program>({ max: 2000 });

/** Finds what is wrong with a condition whatever the org holds. */
export async function checkCondition(text: string, object: string | undefined): Promise<void> {
  await programFor(text, object);
}

/** A condition over `object` as this user sees it. A field that is hidden from them is an error, never a blank. */
export async function prepareCondition(text: string, object: string | undefined, org: OrgReader): Promise<Condition> {
  const { mentions, run } = await programFor(text, object);
  const fields = object ? await Promise.all(mentions.map((mention) => resolve(mention, object, org))) : [];
  return {
    fields,
    holds(facts, valueFor) {
      const sides: Record<Side, Map<string, CelInput>> = { old: new Map(), new: new Map(), changed: new Map() };
      for (const field of fields) {
        const value = valueFor(field);
        if (value !== undefined) place(sides[field.side], field.written, toCel(value));
      }
      return run({ ...facts, ...sides });
    },
  };
}

/** Objects become maps, so that no key in a model's arguments has a meaning to the evaluator. */
export function toCel(value: Json): CelInput {
  if (Array.isArray(value)) return value.map(toCel);
  if (typeof value !== 'object' || value === null) return value;
  return new Map(Object.entries(value).map(([key, item]) => [key, toCel(item)]));
}

function place(map: Map<string, CelInput>, [key = '', ...rest]: string[], value: CelInput): void {
  if (rest.length > 0 && !map.has(key)) map.set(key, new Map());
  if (rest.length > 0) place(map.get(key) as Map<string, CelInput>, rest, value);
  else map.set(key, value);
}

async function programFor(text: string, object: string | undefined): Promise<Program> {
  const program = programs.get(text) ?? (await compile(text));
  programs.set(text, program);
  if (program.mentions.length > 0 && !object) {
    throw invalid('The condition reads fields, and the rule names no object.', 'Add "object".');
  }
  return program;
}

async function compile(text: string): Promise<Program> {
  const cel = await import('@bufbuild/cel');
  const env = cel.celEnv();
  try {
    const parsed = cel.parse(text);
    const mentions = mentionsIn(parsed.expr, env, []);
    const evaluate = cel.plan(env, parsed);
    const run = (bindings: Record<string, CelInput>): boolean => {
      const result = evaluate(bindings);
      if (typeof result === 'boolean') return result;
      // An error comes back as a value, and a truthy one.
      const cause = cel.isCelError(result) ? result.message : 'its result is not true or false';
      throw invalid(`The condition cannot be evaluated: ${cause}.`, 'Correct the condition.');
    };
    return { mentions, run };
  } catch (error) {
    if (error instanceof ReinsError) throw error;
    const message = `The condition is not valid CEL: ${(error as Error).message.replace('<input>:', 'at ')}`;
    throw invalid(message, 'Compare with == and !=, join with && and ||, and put text in quotes.');
  }
}

/** `local` holds the names that macros such as `exists` have bound. */
function mentionsIn(expr: Expr | undefined, env: CelEnv, local: string[]): Mention[] {
  const inAll = (exprs: (Expr | undefined)[], names = local): Mention[] =>
    exprs.flatMap((each) => mentionsIn(each, env, names));
  const { exprKind: kind } = expr ?? {};
  switch (kind?.case) {
    case 'identExpr':
      return mentionOf([kind.value.name], local);
    case 'selectExpr': {
      const chain = chainOf(expr);
      return chain ? mentionOf(chain, local) : inAll([kind.value.operand]);
    }
    case 'callExpr': {
      const { function: name, target, args } = kind.value;
      if (/^[a-z]/i.test(name) && !env.funcs.find(name)) {
        throw invalid(`CEL has no function ${name}.`, 'It has size, contains, startsWith, endsWith and matches.');
      }
      return inAll([target, ...args]);
    }
    case 'listExpr':
      return inAll(kind.value.elements);
    case 'structExpr':
      return inAll(
        kind.value.entries.flatMap(({ keyKind, value }) => [
          keyKind.case === 'mapKey' ? keyKind.value : undefined,
          value,
        ]),
      );
    case 'comprehensionExpr': {
      const { iterVar, accuVar, iterRange, loopCondition, loopStep, result } = kind.value;
      return [...inAll([iterRange]), ...inAll([loopCondition, loopStep, result], [...local, iterVar, accuVar])];
    }
    default:
      return [];
  }
}

function chainOf(expr: Expr | undefined): string[] | undefined {
  const kind = expr?.exprKind;
  if (kind?.case === 'identExpr') return [kind.value.name];
  const start = kind?.case === 'selectExpr' && chainOf(kind.value.operand);
  return start ? [...start, kind.value.field] : undefined;
}

function mentionOf([name = '', ...written]: string[], local: string[]): Mention[] {
  if ([...local, ...FACTS, ...TYPE_NAMES].includes(name)) return [];
  const side = SIDES.find((each) => each === name);
  if (side && written.length > 0) return [{ side, written }];
  if (side) throw invalid(`"${name}" needs a field after a dot.`, `Write it as ${name}.Amount.`);
  const known = [...SIDES, ...FACTS];
  throw invalid(`The condition reads "${name}", which is not known.`, suggest(name, known, `Use ${known.join(', ')}.`));
}

async function resolve(mention: Mention, object: string, org: OrgReader): Promise<RuleField> {
  const { path, field, via } = await resolvePath(org, await org.describe(object), mention.written.join('.'));
  if (field.type === 'address' || field.type === 'location') {
    throw invalid(`${path} is made of several fields.`, 'Name one of them.');
  }
  if (mention.side !== 'old' && (via.length > 0 || field.calculated || field.autoNumber)) {
    const next = `Use old.${path}, or the fields that it is made from.`;
    throw invalid(`The new value of ${path} is not known until Salesforce saves the record.`, next);
  }
  return { ...mention, path, field };
}

function invalid(message: string, next: string): ReinsError {
  return new ReinsError('policy', 'invalid_rule', message, next);
}
