import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isSeq,
  LineCounter,
  type Node,
  parseAllDocuments,
  visit,
  type YAMLError,
} from 'yaml';
import { wholeWord } from './blame.ts';
import { MAX_DEFINITION_BYTES } from './definition.ts';
import { type Finding, type Path, type Place, type Submission, TOO_LARGE } from './findings.ts';

export interface Source {
  path: string;
  text: string;
}

export const MAX_SOURCE_BYTES = 2 * 1024 * 1024;
const MAX_DOCUMENTS = 20_000;
const MAX_DEPTH = 32;
const MAX_ALIASES = 100;

interface Flaw {
  offset: number;
  message: string;
  fix: string;
}

const QUOTE_IT = 'If the value holds ": " or starts with a symbol, put it in quotes. Otherwise check its indentation.';
const SYNTAX_FIXES: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'Indent with spaces.',
  MISSING_CHAR: 'Close the quote or bracket, or add the missing character.',
  RESOURCE_EXHAUSTION: 'Nest it less deeply.',
};

/** Splits files into their documents. A document that cannot be read is an error; an empty one is skipped. */
export function readYaml(sources: readonly Source[]): { submissions: Submission[]; errors: Finding[] } {
  const results = sources.flatMap(readSource);
  return {
    submissions: results.filter((result) => 'value' in result),
    errors: results.filter((result) => 'message' in result),
  };
}

export function oversize(file: string): Finding {
  return { file, line: 1, key: '', message: 'The file is larger than 2 MB.', fix: 'Split it into several files.' };
}

function readSource({ path: file, text: saved }: Source): (Submission | Finding)[] {
  // YAML counts a lone CR as a line break, and the parser does not.
  const text = saved.replace(/\r\n?/g, '\n');
  const tooMuch = beyondLimits(file, text);
  if (tooMuch) return [tooMuch];
  const lineCounter = new LineCounter();
  const placeAt = (offset: number): Place => ({ file, line: Math.max(lineCounter.linePos(offset).line, 1) });
  const toError = ({ offset, message, fix }: Flaw): Finding => ({ ...placeAt(offset), key: '', message, fix });
  // The parser's own search for repeated keys takes quadratic time, so `structuralFlaws` does that.
  const options = { lineCounter, merge: true, uniqueKeys: false, prettyErrors: false, resolveKnownTags: false };
  return parseAllDocuments(text, options).flatMap((document): (Submission | Finding)[] => {
    const flaws = syntaxFlaw(document) ?? structuralFlaws(document);
    if (flaws.length > 0) return flaws.map(toError);
    try {
      const value: unknown = document.toJS({ maxAliasCount: MAX_ALIASES });
      const locate = (path: Path, word?: string): Place => placeAt(offsetOf(document, text, path, word));
      return value === null ? [] : [{ value, locate }];
    } catch (error) {
      const message = `Its aliases cannot be expanded: ${error instanceof Error ? error.message : error}.`;
      return [toError({ offset: startOf(document.contents), message, fix: 'Write the values out in full.' })];
    }
  });
}

/** Measured before parsing, which is what takes the time. */
function beyondLimits(file: string, text: string): Finding | undefined {
  if (Buffer.byteLength(text) > MAX_SOURCE_BYTES) return oversize(file);
  const documents = text.split(/(?<=\n)(?=(?:---|\.\.\.)\s)/, MAX_DOCUMENTS + 1);
  if (documents.length > MAX_DOCUMENTS) return { ...oversize(file), message: 'The file has over 20,000 documents.' };
  const large = documents.findIndex(({ length }) => length > MAX_DEFINITION_BYTES);
  if (large < 0) return undefined;
  return { file, line: documents.slice(0, large).join('').split('\n').length, key: '', ...TOO_LARGE };
}

/** Only the first, since those after it tend to be its echoes. */
function syntaxFlaw({ errors, warnings }: Document): Flaw[] | undefined {
  const error = errors[0] ?? warnings[0];
  if (!error) return undefined;
  const message = `This is not valid YAML: ${error.message}.`;
  return [{ offset: error.pos[0], message, fix: SYNTAX_FIXES[error.code] ?? QUOTE_IT }];
}

function structuralFlaws(document: Document): Flaw[] {
  const flaws: Flaw[] = [];
  let aliases = 0;
  const giveUp = (node: Node, message: string, fix: string): symbol => {
    flaws.push({ offset: startOf(node), message, fix });
    return visit.BREAK;
  };
  visit(document, (_, node, ancestors) => {
    if (!isNode(node)) return undefined;
    if (ancestors.length > MAX_DEPTH) return giveUp(node, 'This is nested too deeply.', 'Nest it less deeply.');
    if (isMap(node)) flaws.push(...repeatedKeys(node.items.map(({ key }) => key)));
    if (!isAlias(node)) return undefined;
    const circular = ancestors.some((ancestor) => isNode(ancestor) && ancestor.anchor === node.source);
    if (circular) return giveUp(node, `The alias *${node.source} refers to itself.`, 'Write the value out in full.');
    if (++aliases <= MAX_ALIASES) return undefined;
    return giveUp(node, `One definition may use at most ${MAX_ALIASES} aliases.`, 'Write the values out in full.');
  });
  return flaws;
}

function repeatedKeys(keys: unknown[]): Flaw[] {
  const seen = new Set<string>();
  const repeated = keys.find((key) => seen.size === seen.add(String(key)).size);
  if (repeated === undefined) return [];
  const startsAnother = ['tool', 'agent'].includes(String(repeated));
  const fix = startsAnother ? 'Put a line with --- between two definitions.' : 'Keep one of them.';
  return [{ offset: startOf(repeated), message: `The key "${repeated}" appears twice.`, fix }];
}

/** Follows `path` as far as the document has it, so that a missing key points at the block that lacks it. */
function offsetOf(document: Document, text: string, path: Path, word?: string): number {
  let node: unknown = document.contents;
  let offset = startOf(node);
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => String(key) === String(step)) : undefined;
    const next = pair ? pair.value : isSeq(node) && node.items[Number(step)];
    if (!next) break;
    offset = startOf(pair ? pair.key : next);
    node = next;
  }
  const end = isNode(node) ? node.range?.[1] : undefined;
  return word ? offset + Math.max(text.slice(offset, end).search(wholeWord(word)), 0) : offset;
}

function startOf(node: unknown): number {
  return (isNode(node) && node.range?.[0]) || 0;
}
