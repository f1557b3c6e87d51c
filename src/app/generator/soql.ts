import { z } from 'zod';
import type { JsonObject } from '../../core/json.ts';
import type { OrgReader } from '../../salesforce/org.ts';
import { MATCHES } from '../../salesforce/soql/literals.ts';
import { parseQuery } from '../../salesforce/soql/parse.ts';
import { resolveQuery } from '../../salesforce/soql/resolve.ts';
import { type Comparison, comparisonsIn, literalsOf, type Span } from '../../salesforce/soql/syntax.ts';
import { CURSOR_INPUT } from '../../tools/results/pages.ts';
import { checkTemplate } from '../../tools/soql-template/template.ts';
import { faulty } from './interview.ts';
import { type Brief, type Recipe, type Sketch, snakeCase } from './proposal.ts';

const TASK =
  'Write a SOQL template: one SELECT with :name wherever the agent supplies a value, never inside quotes. ' +
  '"IN :name" takes a list. "LIKE :name" takes plain text, matched as "match" says. :user.id is the signed-in user and ' +
  ':record.id the record on screen; they are no inputs. Only a top-level AND term may be optional. Select Id and the ' +
  'few fields that answer the question. Describe every placeholder under "inputs".';

const input = z.object({
  description: z.string().min(1),
  optional: z.boolean().optional(),
  match: z.enum(MATCHES).optional(),
});
const answer = z.object({
  tool: z.string(),
  description: z.string(),
  query: z.string(),
  inputs: z.record(z.string(), input).optional(),
});

/** What a placeholder is called and said to be, by its operator. A value that is excluded stays as it is written. */
const WORDS: Partial<Record<Comparison['operator'], { prefix?: string; says: string }>> = {
  '=': { says: 'equals this' },
  IN: { says: 'is one of these' },
  INCLUDES: { says: 'includes one of these' },
  LIKE: { says: 'matches this text' },
  '>': { prefix: 'min_', says: 'is above this' },
  '>=': { prefix: 'min_', says: 'is at least this' },
  '<': { prefix: 'max_', says: 'is below this' },
  '<=': { prefix: 'max_', says: 'is at most this' },
};
const VALUE_KINDS = ['string', 'number', 'date', 'datetime'];

export function soqlRecipe(brief: Brief, org: OrgReader): Recipe<z.infer<typeof answer>> {
  const { query, description, object } = brief;
  if (!query && !description) throw faulty('There is nothing to start from.', 'Paste a query, or describe the tool.');
  const from = query ? objectOf(query) : object;
  return {
    derive: () => derive(brief, org),
    task: TASK,
    facts: query ? [`Start from this query, and turn its example values into placeholders:\n${query}`] : [],
    objects: from ? [from] : undefined,
    rowsSent: 0,
    answer,
    async sketch({ tool, description, query, inputs = {} }) {
      const { inputSchema, errors } = await checkTemplate({ query, inputs }, org);
      if (errors.length > 0) throw faulty(errors.map(({ message, next = '' }) => `${message} ${next}`).join(' '));
      const bare = Object.keys(inputSchema?.properties ?? {}).filter((name) => !(name in CURSOR_INPUT || inputs[name]));
      if (bare.length > 0) throw faulty(`These placeholders have no description: ${bare.join(', ')}.`);
      return { definition: { tool, kind: 'soql-template', description, query, inputs } };
    },
  };
}

/** A query that cannot be read is left for the model to mend. */
function objectOf(query: string): string | undefined {
  try {
    return parseQuery(query).from.text;
  } catch {
    return undefined;
  }
}

async function derive({ query: source, description }: Brief, org: OrgReader): Promise<Sketch> {
  if (!source) throw faulty('Writing a query from a description takes a model.', 'Paste a query, or add a model.');
  const query = parseQuery(source);
  const { operands, errors } = await resolveQuery(org, source, query);
  if (errors[0]) throw errors[0];
  const inputs = new Map<string, JsonObject>();
  const labels = new Set<string>();
  const edits: (Span & { name: string })[] = [];
  for (const comparison of comparisonsIn(query.where?.filter)) {
    const { left, operator } = comparison;
    const [field, words] = [operands.get(comparison)?.field, WORDS[operator]];
    if (!field || !words || left.kind !== 'name') continue;
    const about = { description: `${field.label} ${words.says}` };
    const written = literalsOf(comparison).filter(({ kind, text }) => kind === 'placeholder' && !text.includes('.'));
    for (const { text } of written) inputs.set(text.slice(1).trim(), about);
    const value = valueIn(source, comparison);
    if (value) {
      const name = unused(`${words.prefix ?? ''}${snakeCase(left.text)}`, source, inputs);
      inputs.set(name, { ...about, ...(value.match && { match: value.match }) });
      edits.push({ ...value, name });
    }
    if (value || written.length > 0) labels.add(field.label);
  }
  const { name, labelPlural } = await org.describe(query.from.text);
  const filters = labels.size > 0 ? ` by ${[...labels].join(', ')}` : '';
  return {
    definition: {
      tool: snakeCase(`find_${name}_records`),
      kind: 'soql-template',
      description: description ?? `List ${labelPlural}${filters}. Use it to look them up. Does not change them.`,
      query: edits.reduceRight((text, at) => `${text.slice(0, at.start)} :${at.name}${text.slice(at.end)}`, source),
      inputs: Object.fromEntries(inputs),
    },
  };
}

/** Where a comparison's example value stands, with the space before it, if a placeholder can mean the same. */
function valueIn(source: string, comparison: Comparison): (Span & { match?: string }) | undefined {
  const literals = literalsOf(comparison);
  const [first] = literals;
  if (!first || !literals.every(({ kind }) => VALUE_KINDS.includes(kind))) return undefined;
  const isList = Array.isArray(comparison.right);
  const start = source.slice(0, isList ? source.lastIndexOf('(', first.start) : first.start).trimEnd().length;
  const span = { start, end: isList ? source.indexOf(')', literals.at(-1)?.end) + 1 : first.end };
  if (comparison.operator !== 'LIKE') return span;
  const [plain, before, after] = /^'(%?)[^%_]+(%?)'$/.exec(first.text) ?? [];
  if (!plain || (before && !after)) return undefined;
  return { ...span, match: before ? 'contains' : after ? 'starts' : 'exact' };
}

function unused(wanted: string, source: string, taken: Map<string, unknown>): string {
  let name = wanted;
  for (let serial = 2; taken.has(name) || name in CURSOR_INPUT || source.includes(`:${name}`); serial++) {
    name = `${wanted}_${serial}`;
  }
  return name;
}
