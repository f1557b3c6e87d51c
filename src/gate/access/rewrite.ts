import { childRelationshipOf, lookupOf } from '../../salesforce/fields.ts';
import type { OrgReader } from '../../salesforce/org.ts';
import { parseQuery } from '../../salesforce/soql/parse.ts';
import { pathFrom } from '../../salesforce/soql/resolve.ts';
import {
  type Comparison,
  comparisonsIn,
  type FunctionCall,
  isAggregate,
  type Name,
  placed,
  type Query,
  type Selected,
  type Span,
  semiJoinOf,
  type Term,
  type TypeOf,
} from '../../salesforce/soql/syntax.ts';
import { type Fence, followPath, type OpenPath } from './paths.ts';
import { type OpenObject, outsideAccess, type Policy } from './policy.ts';
import { Trim } from './trim.ts';

export interface Rewritten {
  soql: string;
  trim: Trim;
}

/**
 * The query that shows just what the policy leaves open of what `source` asks for. It refuses a closed name in any
 * clause. Each name is written anew in the org's own form, so that Salesforce cannot read it in another way than it was
 * checked. Values are neither looked at nor moved.
 */
export async function rewrite(policy: Policy, org: OrgReader, source: string): Promise<Rewritten> {
  const rewriter = new Rewriter(policy, org, source);
  const trim = new Trim();
  const query = parseQuery(source);
  await rewriter.query(query, await rewriter.objectOf(query), trim, isAggregate(query));
  return { soql: rewriter.result(), trim };
}

interface Scope {
  object: OpenObject;
  aliases: Query['aliases'];
}

/** One list of selected fields, and the paths that it holds so far. */
interface Selection extends Scope {
  trim: Trim;
  paths: Set<string>;
}

class Rewriter {
  readonly #policy: Policy;
  readonly #org: OrgReader;
  readonly #source: string;
  readonly #edits: (Span & { text: string })[] = [];

  constructor(policy: Policy, org: OrgReader, source: string) {
    this.#policy = policy;
    this.#org = org;
    this.#source = source;
  }

  /** Insertions at one place keep the order in which they were made. */
  result(): string {
    let [text, at] = ['', 0];
    for (const edit of this.#edits.sort((a, b) => a.start - b.start || a.end - b.end)) {
      text += this.#source.slice(at, edit.start) + edit.text;
      at = edit.end;
    }
    return text + this.#source.slice(at);
  }

  async objectOf({ from, aliasesEnd }: Query): Promise<OpenObject> {
    const object = await this.#at(from, () => this.#policy.readable(this.#org, from.text));
    this.#replace({ start: from.start, end: aliasesEnd }, object.describe.name);
    return object;
  }

  /** `exact` is for results that cannot be trimmed afterwards: those of an aggregate or a semi-join. */
  async query(query: Query, object: OpenObject, trim: Trim, exact: boolean): Promise<void> {
    const scope = { object, aliases: query.aliases };
    const unseen = query.otherFilters[0] ?? (object.hidesFields ? query.scope : undefined);
    if (unseen) {
      const refusal = outsideAccess('This agent cannot filter in that way.', 'Compare fields under WHERE instead.');
      throw placed(this.#source, unseen, refusal);
    }
    await this.#select(query.select, { ...scope, trim, paths: new Set() }, exact);
    await this.#where(query, scope);
    const having = comparisonsIn(query.having);
    for (const term of [...query.groupBy, ...having.map(({ left }) => left), ...query.orderBy]) {
      await this.#wholly(term, scope);
    }
    for (const comparison of having) await this.#semiJoin(comparison);
  }

  async #select(items: Selected[], selection: Selection, exact: boolean): Promise<void> {
    const named: [Span, OpenPath][] = [];
    const expansions: FunctionCall[] = [];
    for (const item of items) {
      if (item.kind === 'query') await this.#children(item, selection);
      else if (item.kind === 'typeof') await this.#typeOf(item, selection);
      else if (item.kind === 'function' && item.name === 'FIELDS' && !exact) expansions.push(item);
      else if (item.kind === 'function' || item.alias || exact) await this.#wholly(item, selection);
      else named.push([item, await this.#path(item, selection)]);
    }
    for (const [, { text }] of named) selection.paths.add(text);
    for (const [span, path] of named) this.#fence(span, path, selection);
    for (const call of expansions) await this.#at(call, () => this.#expand(call, selection));
  }

  /** Selects what it takes to tell an open parent from a closed one, which the trim then blanks. */
  #fence({ end }: Span, { hops, field, masked }: OpenPath, selection: Selection): void {
    let { trim } = selection;
    let prefix = '';
    for (const { relationship, fence } of hops) {
      trim = trim.below(relationship);
      prefix += `${relationship}.`;
      if (fence) this.#borrow(end, fence, prefix, { ...selection, trim });
    }
    if (masked) trim.masked.add(field);
  }

  #borrow(at: number, { fields, passes }: Omit<Fence, 'soql'>, prefix: string, { trim, paths }: Selection): void {
    if (!trim.tests.includes(passes)) trim.tests.push(passes);
    for (const field of fields.filter((name) => !paths.has(prefix + name))) {
      paths.add(prefix + field);
      trim.borrowed.add(field);
      this.#insert(at, `, ${prefix}${field}`);
    }
  }

  #expand(call: FunctionCall, { object, paths, trim }: Selection): void {
    const [which] = call.args.map((arg) => (arg.kind === 'name' ? arg.text.toUpperCase() : ''));
    const names = object.describe.fields
      .filter(({ name }) => which === 'ALL' || which === (name.endsWith('__c') ? 'CUSTOM' : 'STANDARD'))
      .filter(({ name, type }) => type !== 'base64' && !paths.has(name))
      .map(({ name }) => name);
    if (names.length === 0 || call.args.length > 1) {
      throw outsideAccess('That adds no field for this agent.', 'Name the fields, or use FIELDS(ALL).');
    }
    for (const name of names) {
      paths.add(name);
      if (object.masked.has(name)) trim.masked.add(name);
    }
    this.#replace(call, names.join(', '));
  }

  async #children(query: Query, { object: parent, trim }: Selection): Promise<void> {
    const { from, aliasesEnd } = query;
    const { childSObject, relationshipName } = await this.#at(from, () =>
      childRelationshipOf(parent.describe, from.text.slice(from.text.lastIndexOf('.') + 1)),
    );
    this.#replace({ start: from.start, end: aliasesEnd }, String(relationshipName));
    const child = await this.#policy.readable(this.#org, childSObject);
    await this.query(query, child, trim.below(String(relationshipName)), isAggregate(query));
  }

  async #typeOf({ relationship, branches }: TypeOf, { object: owner, trim: ownTrim }: Selection): Promise<void> {
    const lookup = await this.#at(relationship, () => lookupOf(owner.describe, relationship.text));
    const byObject = ownTrim.below(String(lookup.relationshipName)).branches;
    for (const { object: name, fields } of branches) {
      const object = name && (await this.#at(name, () => this.#policy.readable(this.#org, name.text)));
      if (!object || byObject.has(object.describe.name)) {
        const refusal = outsideAccess('This agent cannot use ELSE, or an object twice.', 'Give each object one WHEN.');
        throw placed(this.#source, relationship, refusal);
      }
      const selection = { object, aliases: new Map(), trim: new Trim(), paths: new Set<string>() };
      byObject.set(object.describe.name, selection.trim);
      const call = fields.find(({ kind }) => kind === 'function');
      if (call) throw placed(this.#source, call, outsideAccess('TYPEOF takes no functions.', 'Name the field.'));
      await this.#select(fields, selection, false);
      const rule = object.rowRule();
      if (rule) this.#borrow(fields.at(-1)?.end ?? 0, { fields: rule.fields, passes: rule.matches }, '', selection);
    }
  }

  async #where({ where, scope: using, aliasesEnd }: Query, scope: Scope): Promise<void> {
    const rule = scope.object.rowRule()?.toSoql();
    if (!where) {
      if (rule) this.#insert(using?.end ?? aliasesEnd, ` WHERE ${rule} `);
      return;
    }
    const { filter } = where;
    // Salesforce takes a semi-join only at the top level, so a chain of ANDs gets no further brackets.
    const bracket = rule && (filter.kind === 'OR' || filter.kind === 'NOT');
    if (bracket) this.#insert(filter.start, '(');
    for (const comparison of comparisonsIn(filter)) await this.#comparison(comparison, scope);
    if (rule) this.#insert(filter.end, `${bracket ? ')' : ''} AND ${rule} `);
  }

  /** A comparison with a field of a closed parent is false, whatever that field holds. */
  async #comparison(comparison: Comparison, scope: Scope): Promise<void> {
    const fences = await this.#fencesOf(comparison.left, scope);
    await this.#semiJoin(comparison);
    if (fences.length === 0) return;
    this.#insert(comparison.start, '(');
    this.#insert(comparison.end, ` AND ${fences.map((fence) => fence.soql()).join(' AND ')})`);
  }

  async #semiJoin(comparison: Comparison): Promise<void> {
    const query = semiJoinOf(comparison);
    if (!query) return;
    await this.query(query, await this.objectOf(query), new Trim(), true);
  }

  /** For sorting, grouping and functions, where a closed parent cannot be blanked. */
  async #wholly(term: Term, scope: Scope): Promise<void> {
    if ((await this.#fencesOf(term, scope)).length === 0) return;
    const message = 'This agent sees only some of those related records, so it can only select or filter by them.';
    const next = "Use the lookup's id here, or query the related object itself.";
    throw placed(this.#source, term, outsideAccess(message, next));
  }

  /** Checks a term whose value decides the result, which a masked field's must not. */
  async #fencesOf(term: Term, scope: Scope): Promise<Fence[]> {
    if (term.kind === 'function') {
      if (term.name === 'FIELDS') throw placed(this.#source, term, outsideAccess('FIELDS cannot stand here.'));
      const fences: Fence[] = [];
      for (const arg of term.args) {
        if (arg.kind === 'name' || arg.kind === 'function') fences.push(...(await this.#fencesOf(arg, scope)));
      }
      return fences;
    }
    const { text, hops, masked } = await this.#path(term, scope);
    if (!masked) return hops.flatMap(({ fence }) => fence ?? []);
    const next = 'Do not filter, sort, group or calculate by it.';
    throw placed(this.#source, term, outsideAccess(`${text} is masked for this agent.`, next));
  }

  #path(name: Name, { object, aliases }: Scope): Promise<OpenPath> {
    return this.#at(name, async () => {
      const written = pathFrom({ object: object.describe, aliases }, name.text);
      const path = await followPath(this.#policy, this.#org, object, written);
      if (path.hops[0]?.relationship.toLowerCase() === object.describe.name.toLowerCase()) {
        throw outsideAccess(`${path.text} could mean the record or its parent.`, 'Read the parent by itself.');
      }
      this.#replace(name, path.text);
      return path;
    });
  }

  async #at<T>(span: Span, check: () => T | Promise<T>): Promise<T> {
    try {
      return await check();
    } catch (error) {
      throw placed(this.#source, span, error);
    }
  }

  #replace({ start, end }: Span, text: string): void {
    this.#edits.push({ start, end, text });
  }

  #insert(at: number, text: string): void {
    this.#replace({ start: at, end: at }, text);
  }
}
