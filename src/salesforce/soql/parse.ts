import {
  type Comparison,
  checkLength,
  type Filter,
  type Literal,
  type Name,
  type Operator,
  type Query,
  type Selected,
  SoqlError,
  type Span,
  type Term,
  type TypeOf,
} from './syntax.ts';
import { Tokens } from './tokens.ts';

const MAX_NESTING = 50;

/** Words that end a list of fields or follow an object, and so cannot be an alias. */
const CLAUSES = new Set('FROM WHERE WITH USING GROUP HAVING ORDER LIMIT OFFSET FOR UPDATE ALL'.split(' '));
const RESERVED = new Set('SELECT FROM WHERE AND OR NOT NULL IN LIKE LIMIT HAVING'.split(' '));
const OPERATORS = new Set('= != <> < <= > >= LIKE IN INCLUDES EXCLUDES'.split(' '));
const PERIOD = '(DAY|WEEK|MONTH|(FISCAL_)?(QUARTER|YEAR))';
const RELATIVE = new RegExp(`^(YESTERDAY|TODAY|TOMORROW|(LAST|NEXT)_90_DAYS|(LAST|THIS|NEXT)_${PERIOD})$`);
const COUNTED = new RegExp(`^((LAST|NEXT)_N_${PERIOD}S|N_${PERIOD}S_AGO)(\\s?:\\s?\\d+)?$`);

/**
 * Reads one SELECT statement, with the place of each part. It refuses the clauses that write or lock, so whatever it
 * returns is a plain read. Names are not checked here: that needs the org.
 */
export function parseQuery(source: string): Query {
  return parseAll(source, (parser) => parser.query());
}

/** Reads what may follow WHERE. */
export function parseFilter(source: string): Filter {
  return parseAll(source, (parser) => parser.filter());
}

/** Reads a field, or a function of one. */
export function parseTerm(source: string): Term {
  return parseAll(source, (parser) => parser.term());
}

function parseAll<T>(source: string, rule: (parser: Parser) => T): T {
  checkLength(source);
  const parser = new Parser(source);
  const result = rule(parser);
  if (parser.next.kind !== 'end') throw parser.unexpected('the end');
  return result;
}

class Parser extends Tokens {
  private depth = 0;

  query(): Query {
    const { start } = this.expect('SELECT');
    const select = this.list(() => this.selected());
    this.expect('FROM');
    const from = this.name('an object');
    const query: Query = {
      kind: 'query',
      start,
      end: 0,
      select,
      from,
      aliases: this.aliases(),
      aliasesEnd: this.end,
      otherFilters: [],
      groupBy: [],
      orderBy: [],
      redundant: [],
    };
    if (this.next.key === 'USING') query.scope = this.scope();
    if (this.next.key === 'WHERE') query.where = { start: this.take().start, filter: this.filter(), end: this.end };
    while (this.next.key === 'WITH') this.withClause(query);
    if (this.accept('GROUP') && this.expect('BY')) query.groupBy = this.list(() => this.term());
    if (query.groupBy.length > 0 && this.accept('HAVING')) query.having = this.filter();
    if (this.accept('ORDER') && this.expect('BY')) query.orderBy = this.list(() => this.ordering());
    if (this.accept('LIMIT')) query.limit = this.count();
    if (this.accept('OFFSET')) query.offset = this.count();
    this.refuseSideEffects();
    query.end = this.end;
    return query;
  }

  filter(): Filter {
    const first = this.factor();
    const kind = this.next.key;
    if (kind !== 'AND' && kind !== 'OR') return first;
    const terms = [first];
    while (this.accept(kind)) terms.push(this.factor());
    if (this.next.key === 'AND' || this.next.key === 'OR') {
      throw this.malformed(
        this.next,
        'AND and OR are mixed without brackets.',
        'Write a AND (b OR c), or (a AND b) OR c.',
      );
    }
    const bare = terms.find((term) => term.kind === 'NOT' && this.source[term.start] !== '(');
    if (bare) throw this.malformed(bare, `${kind} and NOT are mixed without brackets.`, `Write a ${kind} (NOT b).`);
    return { kind, terms, start: first.start, end: this.end };
  }

  private factor(): Filter {
    const { start } = this.next;
    if (this.accept('NOT')) return { kind: 'NOT', terms: [this.nested(() => this.factor())], start, end: this.end };
    if (this.next.key !== '(') return this.comparison();
    return { ...this.bracketed(() => this.filter()), start, end: this.end };
  }

  private comparison(): Comparison {
    const left = this.term();
    const operator = this.operator();
    const takesList = operator.endsWith('IN') || operator.endsWith('CLUDES');
    const right =
      takesList && this.next.kind !== 'placeholder'
        ? this.bracketed(() => (this.next.key === 'SELECT' ? this.query() : this.list(() => this.literal())))
        : this.literal();
    return { kind: 'comparison', left, operator, right, start: left.start, end: this.end };
  }

  private operator(): Operator {
    if (this.accept('NOT')) {
      if (!this.accept('IN')) throw this.unexpected('IN', "To negate LIKE, write (NOT Name LIKE 'a%').");
      return 'NOT IN';
    }
    if (!OPERATORS.has(this.next.key)) {
      throw this.unexpected(
        'an operator such as =, LIKE or IN',
        this.next.key === 'IS' ? 'Write = null or != null.' : undefined,
      );
    }
    const { key } = this.take();
    return key === '<>' ? '!=' : (key as Operator);
  }

  private literal(): Literal {
    const kind = this.literalKind();
    if (!kind)
      throw this.unexpected('a value', 'Put text in single quotes. A field cannot be compared with another field.');
    const { text, key, start, end } = this.take();
    if (kind !== 'relative' || !COUNTED.test(key) || key.includes(':')) return { kind, text, start, end };
    if (this.next.kind !== 'placeholder') throw this.unexpected(`a count, as in ${key}:7`);
    return { kind, text, count: this.literal(), start, end: this.end };
  }

  private literalKind(): Literal['kind'] | undefined {
    const { kind, key } = this.next;
    if (kind !== 'word') return kind === 'symbol' || kind === 'end' ? undefined : kind;
    if (key === 'NULL') return 'null';
    if (key === 'TRUE' || key === 'FALSE') return 'boolean';
    if (RELATIVE.test(key) || COUNTED.test(key)) return 'relative';
    return /^[A-Z]{3}\d+(\.\d+)?$/.test(key) ? 'money' : undefined;
  }

  private count(): Literal {
    if (this.next.kind !== 'placeholder' && !/^\d+$/.test(this.next.text)) throw this.unexpected('a whole number');
    return this.literal();
  }

  private selected(): Selected {
    const { start } = this.next;
    if (this.next.key === '(') return { ...this.bracketed(() => this.query()), start, end: this.end };
    if (this.accept('TYPEOF')) return this.typeOf(start);
    const term = this.term();
    if (this.next.key === 'AS') throw this.unexpected('an alias', 'Write the alias without AS.');
    const alias = this.alias();
    return alias ? { ...term, alias } : term;
  }

  private typeOf(start: number): TypeOf {
    const relationship = this.name('a relationship');
    const branches: TypeOf['branches'] = [];
    do {
      this.expect('WHEN');
      const object = this.name('an object');
      this.expect('THEN');
      branches.push({ object, fields: this.list(() => this.term()) });
    } while (this.next.key === 'WHEN');
    if (this.accept('ELSE')) branches.push({ fields: this.list(() => this.term()) });
    return { kind: 'typeof', relationship, branches, start, end: this.expect('END').end };
  }

  term(): Term {
    const name = this.name('a field');
    if (this.next.key !== '(') return name;
    const argument = (): Term | Literal => (this.next.kind === 'word' ? this.term() : this.literal());
    const args = this.bracketed(() => (this.next.key === ')' ? [] : this.list(argument)));
    return { kind: 'function', name: name.text.toUpperCase(), args, start: name.start, end: this.end };
  }

  private name(what: string): Name {
    const { kind, key } = this.next;
    if (kind === 'placeholder') throw this.unexpected(what, 'A placeholder can stand only where a value may.');
    if (kind !== 'word' || RESERVED.has(key) || key.includes(':')) throw this.unexpected(what);
    const { text, start, end } = this.take();
    return { kind: 'name', text, start, end };
  }

  private alias(): string | undefined {
    return this.next.kind === 'word' && !CLAUSES.has(this.next.key) ? this.name('an alias').text : undefined;
  }

  /** The rest of `FROM Contact c, c.Account a`. */
  private aliases(): Map<string, string> {
    const aliases = new Map<string, string>();
    for (let path = ''; ; path = this.name('a relationship').text) {
      this.accept('AS');
      const alias = this.alias();
      if (alias) aliases.set(alias.toLowerCase(), path);
      if (!this.accept(',')) return aliases;
    }
  }

  private scope(): Span {
    const { start } = this.take();
    this.expect('SCOPE');
    return { start, end: this.name('a scope').end };
  }

  private withClause(query: Query): void {
    const { start } = this.take();
    if (this.accept('USER_MODE') || this.accept('SECURITY_ENFORCED')) {
      query.redundant.push({ start, end: this.end });
      return;
    }
    if (this.next.key === 'SYSTEM_MODE') {
      throw this.malformed(this.next, 'Queries run as the user, never in system mode.', 'Remove WITH SYSTEM_MODE.');
    }
    if (this.accept('DATA')) {
      this.expect('CATEGORY');
      do this.category();
      while (this.accept('AND'));
    } else {
      this.name('a filter');
      this.expect('=');
      this.constant();
    }
    query.otherFilters.push({ start, end: this.end });
  }

  private category(): void {
    this.name('a category group');
    this.expect('AT', 'ABOVE', 'BELOW', 'ABOVE_OR_BELOW');
    if (this.next.key === '(') this.bracketed(() => this.list(() => this.name('a category')));
    else this.name('a category');
  }

  private constant(): void {
    if (this.next.kind === 'placeholder') throw this.unexpected('a fixed value');
    this.literal();
  }

  private ordering(): Term {
    const term = this.term();
    if (!this.accept('ASC')) this.accept('DESC');
    if (this.accept('NULLS')) this.expect('FIRST', 'LAST');
    return term;
  }

  private refuseSideEffects(): void {
    if (this.next.key !== 'FOR' && this.next.key !== 'UPDATE') return;
    const [first, second] = [this.take(), this.take()];
    const clause = `${first.key} ${second.key}`;
    const problem = {
      code: 'not_a_read',
      message: `${clause} would lock or change records.`,
      next: `Remove ${clause}.`,
    };
    throw new SoqlError(this.source, { start: first.start, end: second.end }, problem);
  }

  private bracketed<T>(rule: () => T): T {
    this.expect('(');
    const result = this.nested(rule);
    this.expect(')');
    return result;
  }

  private nested<T>(rule: () => T): T {
    if (++this.depth > MAX_NESTING) throw this.malformed(this.next, `It is nested more than ${MAX_NESTING} deep.`);
    const result = rule();
    this.depth--;
    return result;
  }
}
