import { type Literal, SoqlError, type Span } from './syntax.ts';

export interface Token extends Span {
  kind: Literal['kind'] | 'word' | 'symbol' | 'end';
  text: string;
  /** In capitals, since SOQL's keywords ignore case. */
  key: string;
}

const PATTERNS: [Token['kind'], RegExp][] = [
  ['money', /[A-Z]{3}-\d+(?:\.\d+)?/y],
  ['word', /[a-z_]\w*(?:\.\w+)*(?:\s?:\s?\d+)?/iy],
  ['symbol', /[(),]|[<>!]=|<>|[=<>]/y],
  ['string', /'[^'\\]*(?:\\.[^'\\]*)*'/y],
  ['datetime', /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d(?::?\d\d)?)/iy],
  ['date', /\d{4}-\d\d-\d\d/y],
  ['time', /\d\d:\d\d:\d\d(?:\.\d+)?Z?/y],
  ['number', /[+-]?(?:\d+(?:\.\d*)?|\.\d+)/y],
  ['placeholder', /:\s?[a-z_]\w*(?:\.\w+)*/iy],
];
const SPACE = /\s*/y;

const STRAY_ADVICE: Record<string, string> = {
  "'": "Close the text with ', and write an apostrophe inside it as \\'.",
  '"': 'Put text in single quotes.',
  '*': 'Name the fields. To count rows, use COUNT().',
  ';': 'Send one statement, without a semicolon.',
};

/** A query's tokens, read from left to right. */
export class Tokens {
  readonly source: string;
  /** The token that is read next. */
  next: Token;
  /** Where the last token that was read ends. */
  end = 0;

  constructor(source: string) {
    this.source = source;
    this.next = this.scan(0);
  }

  take(): Token {
    const token = this.next;
    this.end = token.end;
    this.next = this.scan(token.end);
    return token;
  }

  accept(key: string): boolean {
    if (this.next.key !== key) return false;
    this.take();
    return true;
  }

  expect(...keys: string[]): Token {
    if (!keys.includes(this.next.key)) throw this.unexpected(keys.join(' or '));
    return this.take();
  }

  /** One or more items with commas between them. */
  list<T>(item: () => T): T[] {
    const items = [item()];
    while (this.accept(',')) items.push(item());
    return items;
  }

  unexpected(expected: string, advice?: string): SoqlError {
    const found = this.next.kind === 'end' ? 'the end' : this.next.text.slice(0, 60);
    return this.malformed(this.next, `Expected ${expected}, but found ${found}.`, advice);
  }

  malformed(span: Span, message: string, next = 'Correct the SOQL and try again.'): SoqlError {
    return new SoqlError(this.source, span, { code: 'invalid_soql', message, next });
  }

  private scan(from: number): Token {
    SPACE.lastIndex = from;
    SPACE.test(this.source);
    const start = SPACE.lastIndex;
    if (start === this.source.length) return { kind: 'end', text: '', key: '', start, end: start };
    for (const [kind, pattern] of PATTERNS) {
      pattern.lastIndex = start;
      const text = pattern.exec(this.source)?.[0];
      if (text) return { kind, text, key: text.toUpperCase(), start, end: start + text.length };
    }
    const stray = this.source.charAt(start);
    const message = stray === "'" ? 'A quote is never closed.' : `SOQL has no ${stray} here.`;
    throw this.malformed({ start, end: start + 1 }, message, STRAY_ADVICE[stray]);
  }
}
