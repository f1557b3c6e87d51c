import { z } from 'zod';
import { suggest } from '../core/nearest.ts';
import type { Path, Remark } from './findings.ts';

type Issue = z.core.$ZodIssue;

const TYPE_WORDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of keys',
  record: 'a set of keys',
};

const TYPE_FIXES: Record<string, string> = {
  string: 'Put the value in quotes.',
  array: 'Write it as [first, second].',
  object: 'Write it as { key: value }, or as indented lines below.',
  record: 'Write it as { key: value }, or as indented lines below.',
};

/**
 * Checks `value` and words each mistake for an admin. A blank that the schema has no meaning for counts as not written,
 * and is cleared from `value` in place. `siblings` are top-level keys that another schema checks.
 */
export function checkShape(schema: z.ZodType, value: object, siblings: string[] = []): Remark[] {
  let issues = issuesOf(schema, value);
  while (issues.filter((issue) => clearBlank(value, issue)).length > 0) issues = issuesOf(schema, value);
  return issues.flatMap((issue) => {
    if (issue.code !== 'unrecognized_keys') return [explain(issue, valueAt(value, issue.path))];
    const known = [...(issue.path.length === 0 ? siblings : []), ...keysAt(schema, issue.path)];
    return issue.keys.map((key) => ({
      path: [...issue.path, key],
      message: `"${[...issue.path, key].join('.')}" is not a known key.`,
      fix: suggest(key, known, `Remove it. The keys here are ${known.join(', ')}.`),
    }));
  });
}

function issuesOf(schema: z.ZodType, value: object): Issue[] {
  return schema.safeParse(value, { error: defaultWords }).error?.issues.flatMap(withinUnion) ?? [];
}

/** When the value has the type of only one alternative, that alternative's complaints are the useful ones. */
function withinUnion(issue: Issue): Issue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const wrongType = ({ path, code }: Issue): boolean => path.length === 0 && code.startsWith('invalid_');
  const [only, ...others] = issue.errors.filter((issues) => !issues.some(wrongType));
  if (!only || others.length > 0) return [issue];
  return only.flatMap((inner) => withinUnion({ ...inner, path: [...issue.path, ...inner.path] }));
}

/** `Status:` under `fields` names a field with no settings, so a blank set of keys is an empty one. */
function clearBlank(root: object, issue: Issue): boolean {
  const parent = valueAt(root, issue.path.slice(0, -1));
  const key = issue.path.at(-1);
  const value = valueAt(root, issue.path);
  if (key === undefined || !(parent instanceof Object) || (value !== null && value !== '')) return false;
  const isKeys = issue.code === 'invalid_type' && ['object', 'record'].includes(issue.expected);
  return Reflect.set(parent, key, isKeys ? {} : undefined);
}

/** For issues whose schema has no words of its own. Each continues a sentence that starts with the key. */
function defaultWords(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${TYPE_WORDS[issue.expected] ?? issue.expected}`;
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}`;
    case 'too_small':
      return `must ${sized(issue.origin, issue.inclusive === false ? 'more than' : 'at least', issue.minimum)}`;
    case 'too_big':
      return `must ${sized(issue.origin, issue.inclusive === false ? 'less than' : 'at most', issue.maximum)}`;
    case 'invalid_format':
      return `must have the form ${issue.pattern ?? issue.format}`;
    case 'invalid_union':
    case 'invalid_key':
      return 'has none of the forms that it may take';
    default:
      return undefined;
  }
}

function sized(origin: string, relation: string, bound: number | bigint): string {
  const unit = { string: 'character', array: 'item' }[origin];
  return unit ? `have ${relation} ${bound} ${unit}${bound === 1 ? '' : 's'}` : `be ${relation} ${bound}`;
}

function explain(issue: Issue, value: unknown): Remark {
  const { path, message: words } = issue;
  const key = `"${path.join('.')}"`;
  const written = value instanceof Object ? undefined : JSON.stringify(value)?.slice(0, 80);
  // A schema's own words are either a sentence of advice, or the rest of a sentence that starts with the key.
  const advice = /^[A-Z]/.test(words) ? words.replace(/\.?$/, '.') : undefined;
  if (value === undefined) {
    const choices = issue.code === 'invalid_value' ? `: one of ${issue.values.join(', ')}` : '';
    return { path, message: `${key} is missing or blank.`, fix: advice ?? `Give it a value${choices}.` };
  }
  if (advice) return { path, message: `${key} cannot be ${written ?? 'used as it is written'}.`, fix: advice };
  return { path, message: `${key} ${words}${written ? `; it is ${written}` : ''}.`, fix: fixFor(issue, value) };
}

function fixFor(issue: Issue, value: unknown): string {
  if (issue.code === 'invalid_value') return suggest(String(value), issue.values.map(String), 'Choose one of those.');
  if (issue.code === 'invalid_type')
    return (
      TYPE_FIXES[issue.expected] ??
      (typeof value === 'string' ? 'Write such a value, without quotes.' : 'Change it to match.')
    );
  if (issue.code === 'too_big')
    return issue.origin === 'number' ? `Lower it to ${issue.maximum} or less.` : 'Shorten it.';
  if (issue.code === 'too_small' && issue.origin === 'number') return `Raise it to ${issue.minimum} or more.`;
  return 'Change it to match.';
}

function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, key) => (value instanceof Object ? Reflect.get(value, key) : undefined), root);
}

/** The keys that `schema` allows in the object at `path`. */
function keysAt(schema: z.core.$ZodType | undefined, path: Path): string[] {
  const [step, ...rest] = path;
  if (schema instanceof z.ZodObject) {
    return step === undefined ? Object.keys(schema.shape) : keysAt(schema.shape[String(step)], rest);
  }
  if (schema instanceof z.ZodRecord) return keysAt(schema.valueType, rest);
  if (schema instanceof z.ZodArray) return keysAt(schema.element, rest);
  if (schema instanceof z.ZodUnion) return schema.options.flatMap((option) => keysAt(option, path));
  if (schema instanceof z.ZodPipe) return [...keysAt(schema.in, path), ...keysAt(schema.out, path)];
  const wrapper = schema?._zod.def;
  return wrapper && 'innerType' in wrapper ? keysAt(wrapper.innerType as z.core.$ZodType, path) : [];
}
