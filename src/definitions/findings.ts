import { ReinsError } from '../core/errors.ts';

/** Keys and list positions, from the top of one definition. */
export type Path = readonly PropertyKey[];

export interface Place {
  file: string;
  line: number;
}

/** Something wrong with a definition, and what to do about it. */
export interface Remark {
  path: Path;
  /** Picks the line within a value of several lines. */
  word?: string | undefined;
  message: string;
  fix: string;
}

export const TOO_LARGE = { message: 'The definition is larger than 256 KB.', fix: 'Shorten it.' };

/** A remark with its place. A definition that came from a form has no file or line. */
export interface Finding extends Partial<Place> {
  /** Such as `tool open_cases`. */
  definition?: string;
  /** Such as `scope.channels.0`; empty when it concerns the whole. */
  key: string;
  message: string;
  fix: string;
}

/** One definition as it arrived, before any check. */
export interface Submission {
  value: unknown;
  /** Where a key stands in its file. Given `word`, the line under that key which holds it, if one does. */
  locate?(path: Path, word?: string): Place;
  /** The version that its author started from, or 0 for a new definition. Saving fails if that is not the newest. */
  baseVersion?: number;
}

export function toFinding({ path, message, fix }: Remark, definition?: string, place?: Place): Finding {
  return { ...place, ...(definition && { definition }), key: path.join('.'), message, fix };
}

export function inFileOrder(findings: Finding[]): Finding[] {
  return findings.toSorted((a, b) => (a.file ?? '').localeCompare(b.file ?? '') || (a.line ?? 0) - (b.line ?? 0));
}

/** `file:line:` comes first, so that editors and CI logs can link to it. */
export function describeFinding({ file, line, definition, message, fix }: Finding): string {
  const where = [file && `${file}:${line}`, definition].filter(Boolean);
  return `${[...where, message].join(': ')}\n  Fix: ${fix}`;
}

export function countErrors({ length }: Finding[]): string {
  return length === 1 ? '1 error' : `${length} errors`;
}

const MOST_LISTED = 100;

/** Every error that kept definitions from being saved. */
export class DefinitionsError extends ReinsError {
  readonly errors: Finding[];

  constructor(errors: Finding[]) {
    const lines = errors.slice(0, MOST_LISTED).map(describeFinding);
    if (errors.length > MOST_LISTED) lines.push(`...and ${errors.length - MOST_LISTED} more.`);
    super(
      'input',
      'invalid_definitions',
      `The definitions have ${countErrors(errors)}, so nothing was saved.\n${lines.join('\n')}`,
    );
    this.errors = errors;
  }
}
