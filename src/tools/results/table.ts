import type { Json, JsonObject, Value } from '../../core/json.ts';
import { isId, shortId } from '../../salesforce/ids.ts';
import type { OrgRecord, QueryPage } from '../../salesforce/org.ts';
import { cell, quoted, startOf } from './cells.ts';

/** A row as the model reads it, and how many records it holds, children included. */
export type Line = [text: string, records: number];

export interface Table {
  header: string;
  lines: Line[];
  /** Whether a cell ends in `…+N`, which stands for N characters or child rows that it leaves out. */
  cut: boolean;
}

export interface TableOptions {
  /** Headings to use in place of Salesforce's keys, such as `SUM(Amount)` for `expr0`. */
  labels?: Record<string, string> | undefined;
  /** Cuts long text and long lists of children. */
  brief?: boolean;
}

const BRIEF_TEXT = 500;
const BRIEF_CHILDREN = 10;
const DATE_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.000\+0000$/;

/** What the records hold under one key. No single record tells: its parent may be null, or of another object. */
interface Shape {
  /** The keys of a record, a parent or a compound value. */
  keys?: Map<string, Shape>;
  /** The rows of a child subquery. */
  children?: Shape;
  types?: Set<Json | undefined>;
}

interface Column {
  heading: string;
  path: string[];
  isId: boolean;
  children?: Column[];
}

/**
 * Tab-separated rows. Parents and compound fields get a column for each part. A child subquery is one cell of JSON
 * arrays, whose fields its heading names.
 */
export function tabulate(records: OrgRecord[], { labels, brief = false }: TableOptions = {}): Table {
  const shape: Shape = {};
  for (const record of records) learn(shape, record);
  const columns = columnsOf(shape, []);
  const printer = new Printer(brief);
  const lines = records.map((record) => printer.line(record, columns));
  const header = columns
    .map(({ heading }) => (labels && Object.hasOwn(labels, heading) ? labels[heading] : heading))
    .join('\t');
  return { header, lines, cut: printer.cut };
}

function learn(shape: Shape, value: JsonObject): void {
  if (Array.isArray(value.records)) {
    shape.children ??= {};
    for (const child of value.records) learn(shape.children, child as JsonObject);
    return;
  }
  shape.keys ??= new Map();
  shape.types ??= new Set();
  shape.types.add((value.attributes as JsonObject | undefined)?.type);
  for (const key in value) {
    if (key === 'attributes') continue;
    let inner = shape.keys.get(key);
    if (!inner) {
      inner = {};
      shape.keys.set(key, inner);
    }
    const part = value[key];
    if (typeof part === 'object' && part !== null && !Array.isArray(part)) learn(inner, part);
  }
}

function columnsOf({ keys, children, types }: Shape, path: string[]): Column[] {
  const name = path.join('.');
  if (children) {
    const inner = columnsOf(children, []);
    return [
      { heading: `${name}[${inner.map(({ heading }) => heading).join(',')}]`, path, isId: false, children: inner },
    ];
  }
  // A custom field is left alone even when it holds an id, since it may be text that has to match exactly.
  if (!keys) return path.length > 0 ? [{ heading: name, path, isId: name.endsWith('Id') }] : [];
  const columns = [...keys].flatMap(([key, inner]) => columnsOf(inner, [...path, key]));
  if (!types || types.size < 2 || keys.has('Type')) return columns;
  return [{ heading: [...path, 'Type'].join('.'), path: [...path, 'attributes', 'type'], isId: false }, ...columns];
}

function valueAt(record: OrgRecord, path: string[]): Json {
  let value: Json | undefined = record;
  for (const key of path) value = (value as JsonObject | null | undefined)?.[key];
  return value ?? null;
}

/** The shortest spelling of a value that Salesforce takes back as the same. */
function compact(value: Json, inIdColumn: boolean): Value {
  if (typeof value !== 'string') return typeof value === 'object' && value !== null ? JSON.stringify(value) : value;
  if (inIdColumn && isId(value)) return shortId(value);
  return value.length === 28 && DATE_TIME.test(value) ? `${value.slice(0, 19)}Z` : value;
}

class Printer {
  cut = false;
  private readonly brief: boolean;
  private records = 0;

  constructor(brief: boolean) {
    this.brief = brief;
  }

  line(record: OrgRecord, columns: Column[]): Line {
    this.records = 1;
    const text = columns.map((column) => this.print(record, column, cell)).join('\t');
    return [text, this.records];
  }

  private print(record: OrgRecord, column: Column, plain: (value: Value) => string): string {
    const found = valueAt(record, column.path);
    if (column.children && found !== null) return this.children(found as unknown as QueryPage, column.children);
    const value = compact(found, column.isId);
    if (!this.brief || typeof value !== 'string' || value.length <= BRIEF_TEXT) return plain(value);
    const start = startOf(value, BRIEF_TEXT);
    return quoted(start) + this.leftOut(value.length - start.length);
  }

  private children({ records, totalSize }: QueryPage, columns: Column[]): string {
    const shown = this.brief ? records.slice(0, BRIEF_CHILDREN) : records;
    this.records += shown.length;
    const rows = shown.map((child) => `[${columns.map((column) => this.print(child, column, json)).join(',')}]`);
    return `[${rows.join(',')}]${totalSize > shown.length ? this.leftOut(totalSize - shown.length) : ''}`;
  }

  private leftOut(count: number): string {
    this.cut = true;
    return `…+${count}`;
  }
}

function json(value: Value): string {
  return typeof value === 'string' ? quoted(value) : String(value);
}
