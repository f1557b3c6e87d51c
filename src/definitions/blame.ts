import type { Path } from './findings.ts';

const PROSE_KEYS = ['tool', 'kind', 'description'];

/**
 * The part of a definition that a kind's complaint is about: where it holds the last API name or quoted word of the
 * message, as `Statos` in "Case has no field Statos". With no such place, it is the definition as a whole.
 */
export function blame(definition: object, message: string): { path: Path; word?: string } {
  const names = message.match(/(?<=["':])\w+|\w*[A-Z_]\w*/g) ?? [];
  for (const word of names.reverse()) {
    const path = pathTo(definition, wholeWord(word));
    if (path) return { path, word };
  }
  return { path: [] };
}

/** `word` is letters, digits and underscores only. */
export function wholeWord(word: string): RegExp {
  return new RegExp(`\\b${word}\\b`);
}

function pathTo(value: unknown, word: RegExp): Path | undefined {
  if (!(value instanceof Object)) return word.test(String(value)) ? [] : undefined;
  for (const [key, inner] of Object.entries(value)) {
    if (PROSE_KEYS.includes(key)) continue;
    const below = word.test(key) ? [] : pathTo(inner, word);
    if (below) return [key, ...below];
  }
  return undefined;
}
