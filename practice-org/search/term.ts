/** Search terms: words, "phrases", the wildcards * and ?, and AND, OR and AND NOT with brackets. */
import { OrgError } from '../errors.ts';

/** Takes text in the form that `indexText` gives. */
export type TermTest = (indexed: string) => boolean;

const MAX_TERM_LENGTH = 10_000;
const MAX_NESTING = 50;
const TOKEN = /"(?:[^"\\]|\\.)*"|[()]|(?:[^\s"()\\]|\\.)+/gs;

/** Words in lower case and without accents. Punctuation separates them. */
function wordsOf(text: string): string[] {
  const plain = text.toLowerCase().normalize('NFD').replace(/\p{M}/gu, '');
  return plain.match(/[\p{L}\p{N}*?]+/gu) ?? [];
}

/** A record's values, joined so that no phrase spans two of them. */
export function indexText(values: string[]): string {
  return values.map((value) => ` ${wordsOf(value.replace(/[*?]/g, ' ')).join(' ')} `).join('\n');
}

function phraseTest(token: string): TermTest | undefined {
  const words = wordsOf(token.replace(/\\(.)/gs, (_, escaped: string) => (/[*?]/.test(escaped) ? ' ' : escaped)));
  if (words.length === 0) return undefined;
  const pattern = words.map((word) => word.replaceAll('?', '\\S').replace(/\*+/g, '\\S*')).join(' ');
  const expression = new RegExp(` ${pattern}s? `, 'u');
  return (indexed) => expression.test(indexed);
}

export function compileTerm(term: string): TermTest {
  if (term.replace(/[\s*?"\\()]/g, '').length < 2) {
    throw new OrgError('INVALID_SEARCH', `search term must be longer than one character: ${term}`);
  }
  if (term.length > MAX_TERM_LENGTH) return () => false;
  const tokens = term.match(TOKEN) ?? [];
  let at = 0;
  const accept = (word: string): boolean => tokens[at]?.toUpperCase() === word && ++at > 0;

  function anyOf(depth: number): TermTest {
    if (depth > MAX_NESTING) throw new OrgError('MALFORMED_SEARCH', 'The search term is nested too deeply');
    const options = [allOf(depth)];
    while (accept('OR')) options.push(allOf(depth));
    return (indexed) => options.some((test) => test(indexed));
  }
  function allOf(depth: number): TermTest {
    const parts: TermTest[] = [];
    while (at < tokens.length && tokens[at]?.toUpperCase() !== 'OR' && !(depth > 0 && tokens[at] === ')')) {
      const negated = accept('AND') && accept('NOT');
      const test = operand(depth);
      if (test) parts.push((indexed) => test(indexed) !== negated);
    }
    return (indexed) => parts.length > 0 && parts.every((test) => test(indexed));
  }
  function operand(depth: number): TermTest | undefined {
    if (!accept('(')) return phraseTest(tokens[at++] ?? '');
    const inner = anyOf(depth + 1);
    accept(')');
    return inner;
  }
  return anyOf(0);
}
