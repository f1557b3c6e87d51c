import { OrgError } from '../errors.ts';
import type { Search, Target } from './search.ts';

const FIND = /^\s*FIND\s*\{((?:[^}\\]|\\.)*)\}\s*(?:IN\s+(\w+)\s+FIELDS\b\s*)?(RETURNING\b)?/is;
const TAIL = /^(?:\s*WITH\s+(?:SPELL_CORRECTION\s*=\s*\w+|HIGHLIGHT|SNIPPET))*(?:\s*LIMIT\s+(\d+))?\s*$/i;
/** These mean nothing in a term, and still have to be escaped. */
const RESERVED = /[&|!{[\]^~:'+-]/;

const malformed = (message: string): OrgError => new OrgError('MALFORMED_SEARCH', message);

export function parseSosl(sosl: string): Search {
  const [head, term = '', group = 'ALL', returning] = FIND.exec(sosl) ?? [];
  if (!head) throw malformed('No search term found. The search term must be enclosed in braces.');
  const unescaped = term.replace(/\\./gs, '');
  const stray = RESERVED.exec(unescaped)?.[0] ?? (unescaped.split('"').length % 2 === 0 ? '"' : undefined);
  if (stray) throw malformed(`mismatched character '${stray}' expecting '}'`);

  const targets: Target[] = [];
  let rest = sosl.slice(head.length);
  for (let more = Boolean(returning); more; more = rest.startsWith(',')) {
    const [found, object = ''] = /^,?\s*(\w+)\s*/.exec(rest) ?? [];
    if (!found) throw malformed('RETURNING must be followed by the names of objects');
    const bracketed = bracketedAtStart(rest.slice(found.length));
    const inside = bracketed.slice(1, -1);
    const clausesAt = inside.search(/\b(WHERE|ORDER\s+BY|LIMIT|OFFSET)\b|$/i);
    targets.push({ object, fields: inside.slice(0, clausesAt).trim() || 'Id', clauses: inside.slice(clausesAt) });
    rest = rest.slice(found.length + bracketed.length).trimStart();
  }
  const tail = TAIL.exec(rest);
  if (!tail) throw malformed(`unexpected token: ${rest.trim().split(/\s/)[0]}`);
  return { term, group, targets, limit: tail[1] ? Number(tail[1]) : undefined };
}

/** The balanced brackets that the text starts with, or nothing. */
function bracketedAtStart(text: string): string {
  if (!text.startsWith('(')) return '';
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/'(?:[^'\\]|\\.)*'|[()]/gs)) {
    if (token === '(') depth++;
    if (token === ')' && --depth === 0) return text.slice(0, index + 1);
  }
  throw malformed("expecting a right parenthesis, found '<EOF>'");
}
