import type { Notation, Readings } from './notation.ts';

const CURRENCY = /(?:R|US|AU?|CA?|NZ|MX)?\p{Sc}/u;
const PLAIN_INTEGER = /^-?\d{1,15}$/;
const WITH_POINT =
  /^(\d*|[1-9]\d{0,2}(,\d{3})+|[1-9]\d?(,\d\d)+,\d{3}|[1-9]\d{0,2}([ '’]\d{3})+)(\.\d+)?(e[+-]?\d+)?$/i;
const WITH_COMMA = /^(\d*|[1-9]\d{0,2}(\.\d{3})+|[1-9]\d{0,2}([ '’]\d{3})+)(,\d+)?(e[+-]?\d+)?$/i;

/** A number read with a decimal point, and with a decimal comma. Groups must have three digits, so 1.5 is never 15. */
export function readNumber(text: string): Readings<number> {
  if (PLAIN_INTEGER.test(text)) return [Number(text), Number(text)];
  const signed = text.normalize('NFKC').replace(CURRENCY, '').replace(/%$/, '').replace(/[−–]/, '-').trim();
  const negative = /^-(.*)$|^(.*)-$|^\((.*)\)$/.exec(signed);
  const digits = (negative ? (negative[1] ?? negative[2] ?? negative[3] ?? '') : signed.replace(/^\+/, '')).trim();
  const value = (plain: string): number | undefined => {
    const number = Number(plain.replace(/[ '’]/g, ''));
    if (plain === '' || !Number.isFinite(number)) return undefined;
    return negative ? 0 - number : number;
  };
  return [
    WITH_POINT.test(digits) ? value(digits.replaceAll(',', '')) : undefined,
    WITH_COMMA.test(digits) ? value(digits.replaceAll('.', '').replace(',', '.')) : undefined,
  ];
}

/** Text that `readNumber` can read in only one way. */
export function unambiguousNumber(number: number, notation: Notation): string {
  const text = /^-?[1-9]\d{0,2}\.\d{3}$/.test(String(number)) ? `${number}0` : String(number);
  return notation === 1 ? text.replace('.', ',') : text;
}

export function usesDecimalComma(locale: string): boolean {
  return new Intl.NumberFormat(locale)
    .formatToParts(0.5)
    .some(({ type, value }) => type === 'decimal' && value === ',');
}
