import { ReinsError } from '../../core/errors.ts';
import type { Json, JsonObject, Value } from '../../core/json.ts';
import { likeLiteral, listLiteral, type Match, soqlLiteral } from '../../salesforce/soql/literals.ts';
import type { Filter, Query, Span } from '../../salesforce/soql/syntax.ts';
import type { RunContext } from '../kind.ts';
import type { TemplateConfig } from './config.ts';
import type { Slot } from './slots.ts';

export type BindContext = Pick<RunContext, 'user' | 'record' | 'callId'>;
export type Bind = (args: JsonObject, context: BindContext) => string;

/** The placeholders that the model neither sees nor sets. */
export const SYSTEM_VALUES = new Map<string, (context: BindContext) => string | undefined>([
  ['user.id', ({ user }) => user.id],
  ['record.id', ({ record }) => record?.id],
  ['call.id', ({ callId }) => callId],
]);

export function andTermsOf(filter: Filter | undefined): Filter[] {
  if (!filter) return [];
  return filter.kind === 'AND' ? filter.terms.flatMap(andTermsOf) : [filter];
}

export function isWithin(inner: Span, outer: Span): boolean {
  return inner.start >= outer.start && inner.end <= outer.end;
}

/** Splits a template once into fixed text and slots. Binding then only prints literals and joins the pieces. */
export function binder({ query: source, inputs }: TemplateConfig, query: Query, slots: Slot[]): Bind {
  const edits: (Span & { print: Bind })[] = [
    ...slots.map((slot) => ({ ...slot, print: printer(source, slot, inputs?.[slot.name]?.match ?? 'contains') })),
    ...query.redundant.map((span) => ({ ...span, print: () => '' })),
  ].sort((a, b) => a.start - b.start);

  function spliced(span: Span): Bind {
    const inside = edits.filter((edit) => isWithin(edit, span));
    const pieces = inside.map(({ start, print }, index) => ({
      before: source.slice(inside[index - 1]?.end ?? span.start, start),
      print,
    }));
    const last = source.slice(inside.at(-1)?.end ?? span.start, span.end);
    return (args, context) =>
      pieces.reduce((text, { before, print }) => text + before + print(args, context), '') + last;
  }

  const { where } = query;
  if (!where) return spliced(query);
  const head = spliced({ start: query.start, end: where.start });
  const tail = spliced({ start: where.end, end: query.end });
  const terms = andTermsOf(where.filter).map((term) => ({
    bind: spliced(term),
    optional: slots.find((slot) => isWithin(slot, term) && inputs?.[slot.name]?.optional)?.name,
  }));

  return (args, context) => {
    const kept = terms.filter(({ optional }) => optional === undefined || args[optional] !== undefined);
    const filter = kept.map(({ bind }) => bind(args, context)).join(' AND ');
    return head(args, context) + (filter && `WHERE ${filter}`) + tail(args, context);
  };
}

function printer(source: string, slot: Slot, match: Match): Bind {
  // The colon stays in LAST_N_DAYS:7, and becomes a space where it was all that followed a keyword, as in LIMIT:n.
  const lead = slot.takes === 'periods' ? ':' : /\w/.test(source.charAt(slot.start - 1)) ? ' ' : '';
  const system = SYSTEM_VALUES.get(slot.name);
  return (args, context) => {
    const value = system ? system(context) : args[slot.name];
    // An empty value would match every record where the field is empty, or after LIKE every record at all.
    if (value === undefined || [value].flat().some((each) => each === null || each === '')) {
      const next = system ? 'Open a record first.' : 'Give a value, or leave the input out if it is optional.';
      throw new ReinsError('input', 'invalid_value', `${slot.name} is empty.`, next);
    }
    return lead + literalFor(slot, value, match);
  };
}

function literalFor(slot: Slot, value: Json, match: Match): string {
  if (!('field' in slot)) return soqlLiteral({ name: slot.name, type: 'double' }, value as Value);
  const operand = { name: slot.name, type: slot.field.type };
  if (slot.takes === 'pattern') return likeLiteral(String(value), match);
  return slot.takes === 'list' ? listLiteral(operand, value as Value[]) : soqlLiteral(operand, value as Value);
}
