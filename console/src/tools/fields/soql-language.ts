import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { StreamLanguage } from '@codemirror/language';
import { queryClient } from '../../api/query-client.ts';
import { t } from '../../i18n/i18n.ts';
import { type OrgObject, objectQuery, objectsQuery } from '../queries.ts';

// Only for colours and suggestions. What a query means is the server's to say.

const KEYWORDS =
  `SELECT FROM WHERE AND OR NOT IN LIKE INCLUDES EXCLUDES ORDER GROUP BY HAVING ASC DESC NULLS FIRST LAST LIMIT
  OFFSET NULL TRUE FALSE COUNT SUM AVG MIN MAX TODAY YESTERDAY THIS_WEEK THIS_MONTH THIS_QUARTER THIS_YEAR LAST_N_DAYS`.split(
    /\s+/,
  );

const BINDINGS = [
  { label: ':user.id', detail: t('The signed-in user') },
  { label: ':record.id', detail: t('The record on screen') },
];

export const soql = StreamLanguage.define({
  token(stream) {
    if (stream.match(/^'(\\.|[^'\\])*'?/) || stream.match(/^\d[\w.:+-]*/)) return 'string';
    if (stream.match(/^:[A-Za-z][\w.]*/)) return 'variableName';
    if (stream.match(/^[\w.]+/)) return KEYWORDS.includes(stream.current().toUpperCase()) ? 'keyword' : null;
    stream.next();
    return null;
  },
});

export async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  const { state, pos, explicit } = context;
  const text = state.doc.toString();
  const before = text.slice(0, pos);
  const suggest = (typed: string, options: Completion[]): CompletionResult => ({ from: pos - typed.length, options });
  const binding = context.matchBefore(/:[\w.]*/);
  if (binding) return suggest(binding.text, BINDINGS);

  const [inner, outer] = objectsAround(text, pos);
  const parent = await describe(outer);
  const [, afterFrom] = /\bFROM\s+(\w*)$/i.exec(before) ?? [];
  if (afterFrom !== undefined) {
    const objects = await queryClient.fetchQuery(objectsQuery);
    const children = parent?.children.map(({ name, object }) => ({ label: name, detail: object, boost: 1 })) ?? [];
    return suggest(afterFrom, [...children, ...objects.map(({ name, label }) => ({ label: name, detail: label }))]);
  }

  const root = await describe(named(parent?.children, inner)?.object ?? inner);
  const [, compared, value] = /([\w.]+)\s*(?:!?=|IN\s*\((?:'[^']*',\s*)*)\s*'([^']*)$/i.exec(before) ?? [];
  if (compared && value !== undefined) {
    const { object, last } = await follow(root, compared);
    const choices = named(object?.fields, last)?.choices ?? [];
    return suggest(
      value,
      choices.map((label) => ({ label, apply: label.replace(/['\\]/g, '\\$&') })),
    );
  }

  const path = context.matchBefore(/[\w.]+/)?.text ?? '';
  if (!path && !explicit) return null;
  const { object, last } = await follow(root, path);
  const fields = (object?.fields ?? []).flatMap(({ name, label, relationship, parents }) => [
    { label: name, detail: label, boost: 1 },
    ...(relationship ? [{ label: relationship, detail: parents.slice(0, 3).join(', ') }] : []),
  ]);
  return suggest(last, [...fields, ...(path === last ? KEYWORDS.map((label) => ({ label })) : [])]);
}

/** What follows FROM in the subquery that holds `pos`, then in the whole query; or only the latter. */
function objectsAround(text: string, pos: number): (string | undefined)[] {
  const subqueries = [...text.matchAll(/\(\s*SELECT\b(?:[^()]|\([^()]*\))*\)?/gi)];
  const main = subqueries.reduce((rest, [subquery]) => rest.replace(subquery, ''), text);
  const around = subqueries.find(
    ({ 0: subquery, index }) => index < pos && pos < index + subquery.length + Number(!subquery.endsWith(')')),
  );
  return [...(around ? [around[0]] : []), main].map((query) => /\bFROM\s+(\w+)/i.exec(query)?.[1]);
}

function named<T extends { name: string }>(all: T[] | undefined, wanted: string | undefined): T | undefined {
  return all?.find(({ name }) => name.toLowerCase() === wanted?.toLowerCase());
}

async function describe(name: string | undefined): Promise<OrgObject | undefined> {
  const object = named(await queryClient.fetchQuery(objectsQuery), name);
  return object && queryClient.fetchQuery(objectQuery(object.name));
}

/** The object that a dotted path leads to, and the path's last word. */
async function follow(
  root: OrgObject | undefined,
  path: string,
): Promise<{ object: OrgObject | undefined; last: string }> {
  const steps = path.split('.');
  const last = steps.pop() ?? '';
  let object = root;
  for (const step of steps) {
    const lookup = object?.fields.find(({ relationship }) => relationship?.toLowerCase() === step.toLowerCase());
    object = await describe(lookup?.parents.includes('User') ? 'User' : lookup?.parents[0]);
  }
  return { object, last };
}
