import { fold } from '../header.ts';

const CHECKED = new Set('true t yes y on checked 1 x ✓ ✔ sim s verdadeiro v si verdadero'.split(' '));
const UNCHECKED = new Set('false f no n off unchecked 0 nao falso'.split(' '));

/** Understands English, Portuguese and Spanish. */
export function readCheckbox(text: string): boolean | undefined {
  const word = text.startsWith('-') ? text : fold(text);
  if (CHECKED.has(word)) return true;
  return UNCHECKED.has(word) ? false : undefined;
}
