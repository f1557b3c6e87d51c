import { malformed, type QueryError } from './query-error.ts';

export interface Token {
  type: (typeof PATTERNS)[number][0] | 'end';
  text: string;
  /** `text` in upper case, except for a string, so that no string is taken for a keyword. */
  key: string;
  at: number;
}

const PATTERNS = [
  ['string', /'(?:[^'\\\n\r]|\\.)*'/y],
  ['datetime', /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)/y],
  ['date', /\d{4}-\d\d-\d\d/y],
  ['time', /\d\d:\d\d:\d\d(?:\.\d+)?Z/y],
  ['number', /[+-]?(?:\d+(?:\.\d+)?|\.\d+)(?![\w.])/y],
  ['currency', /[A-Za-z]{3}(?:-\d+(?:\.\d+)?|\d+\.\d+)/y],
  ['word', /[A-Za-z_]\w*/y],
  ['symbol', /!=|<>|<=|>=|[=<>(),.:]/y],
] as const;

const SPACE = /\s*/y;

/** Reads a query one token at a time. */
export class Tokens {
  readonly #text: string;
  #current: Token;

  constructor(text: string) {
    this.#text = text;
    this.#current = this.#scan(0);
  }

  get current(): Token {
    return this.#current;
  }

  /** The token after the current one. */
  get following(): Token {
    return this.#scan(this.#current.at + this.#current.text.length);
  }

  take(): Token {
    const token = this.#current;
    this.#current = this.following;
    return token;
  }

  /** Takes the current token if it is this keyword or symbol. */
  accept(key: string): boolean {
    return this.#current.key === key && Boolean(this.take());
  }

  /** Takes the current token, which must be one of these keywords or symbols. */
  expect<Key extends string>(...keys: Key[]): Key {
    const key = keys.find((candidate) => this.accept(candidate));
    if (key === undefined) throw this.unexpected();
    return key;
  }

  /** One or more items with commas between them. */
  list<T>(item: () => T): T[] {
    const items = [item()];
    while (this.accept(',')) items.push(item());
    return items;
  }

  parenthesized<T>(inner: () => T): T {
    this.expect('(');
    const result = inner();
    this.expect(')');
    return result;
  }

  unexpected(): QueryError {
    const { type, text, at } = this.#current;
    return malformed(`unexpected token: '${type === 'end' ? '<EOF>' : text}'`, at);
  }

  #scan(from: number): Token {
    SPACE.lastIndex = from;
    SPACE.test(this.#text);
    const at = SPACE.lastIndex;
    if (at >= this.#text.length) return { type: 'end', text: '', key: '', at };
    for (const [type, pattern] of PATTERNS) {
      pattern.lastIndex = at;
      const text = pattern.exec(this.#text)?.[0];
      if (text) return { type, text, key: type === 'string' ? '' : text.toUpperCase(), at };
    }
    const character = this.#text.charAt(at);
    throw malformed(
      character === "'" ? "mismatched character '<EOF>' expecting '''" : `unexpected token: '${character}'`,
      at,
    );
  }
}
