import { ReinsError } from '../../core/errors.ts';
import { type Access, accessTo, lists, type ObjectAccess } from '../../definitions/access.ts';
import { parseFilter } from '../../salesforce/soql/parse.ts';
import type { Filter } from '../../salesforce/soql/syntax.ts';
import { describeGrant, type Grant } from './grants.ts';

/** The part of each new grant that no old one covers. */
export function widerGrants(before: Grant[], after: Grant[]): string[] {
  return after.flatMap((grant) => {
    const { object, operation } = grant;
    const covering = before.filter(
      (old) =>
        old.operation === operation &&
        (old.object === '*' || lists([old.object], object)) &&
        implies(grant.where, old.where),
    );
    const hidden = (of: Grant): string[] => (operation === 'read' ? of.masked : []);
    const covers = (old: Grant, field: string): boolean =>
      (!old.fields || lists(old.fields, field)) && (!lists(hidden(old), field) || lists(hidden(grant), field));
    const fields = grant.fields?.filter((field) => field !== 'Id' && !covering.some((old) => covers(old, field)));
    const coversAll = (old: Grant): boolean => !old.fields && hidden(old).every((field) => covers(old, field));
    if (fields ? fields.length === 0 && covering.length > 0 : covering.some(coversAll)) return [];
    const news = fields?.length ? { ...grant, fields } : grant;
    return `Through ${grant.through.join(', ')} it can now ${describeGrant(news)}.`;
  });
}

/** From the two texts alone, for when it is not known what the tools would make of them. */
export function widerAccess(before: Access | undefined, after: Access | undefined): string[] {
  if (!before) return [];
  if (!after) return ['Its access is removed, so it may do all that its user may.'];
  return Object.entries(after).flatMap(([object, rule]) => {
    const old = accessTo(before, object);
    if (!old) return `Its access now opens ${object}.`;
    const rows = implies(rule.where ? [rule.where] : [], old.where ? [old.where] : []);
    const gains = [
      ...rule.operations.filter((operation) => !old.operations.includes(operation)),
      ...gainedFields(old, rule),
      ...(old.masked ?? []).flatMap((field) => (lists(rule.masked, field) ? [] : `${field} without its mask`)),
      ...(rows ? [] : [`records outside ${old.where}`]),
    ];
    return gains.length > 0 ? `Its access to ${object} may now include: ${gains.join(', ')}.` : [];
  });
}

function gainedFields(old: ObjectAccess, { fields, masked = [] }: ObjectAccess): string[] {
  if (!old.fields && !old.masked?.length) return [];
  if (!fields) return old.fields ? ['all fields'] : [];
  // A mask closes the formulas, and without an org any listed field may be one.
  const named = old.fields ? [...fields, ...masked] : fields;
  return named.filter((field) => !lists([...(old.fields ?? []), ...(old.masked ?? []), 'Id'], field));
}

/** Whether a record that meets all of `narrow` meets all of `wide`. It knows only that AND narrows and OR widens. */
function implies(narrow: string[], wide: string[]): boolean {
  try {
    const known = narrow.map(logicOf);
    return wide.map(logicOf).every((wanted) => follows({ kind: 'AND', terms: known }, wanted));
  } catch (error) {
    if (error instanceof ReinsError) return false;
    throw error;
  }
}

type Logic = string | { kind: 'AND' | 'OR'; terms: Logic[] };

function logicOf(source: string): Logic {
  const convert = (filter: Filter): Logic => {
    if (filter.kind === 'AND' || filter.kind === 'OR') return { kind: filter.kind, terms: filter.terms.map(convert) };
    if (filter.kind !== 'comparison') return source.slice(filter.start, filter.end);
    const values = [filter.right].flat().map(({ start, end }) => source.slice(start, end));
    return JSON.stringify([source.slice(filter.left.start, filter.left.end).toLowerCase(), filter.operator, values]);
  };
  return convert(parseFilter(source));
}

function follows(known: Logic, wanted: Logic): boolean {
  if (typeof wanted !== 'string' && wanted.kind === 'AND') return wanted.terms.every((term) => follows(known, term));
  if (typeof known !== 'string' && known.kind === 'OR') return known.terms.every((term) => follows(term, wanted));
  if (typeof known !== 'string' && known.terms.some((term) => follows(term, wanted))) return true;
  return typeof wanted === 'string' ? known === wanted : wanted.terms.some((term) => follows(known, term));
}
