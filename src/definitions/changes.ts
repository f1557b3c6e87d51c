import type { Candidate } from './check-alone.ts';
import { type Definition, type DefinitionId, labelOf } from './definition.ts';
import { type Latest, live, type Version } from './stored.ts';

/** What saving does to one definition. */
export interface Change extends DefinitionId {
  outcome: 'created' | 'updated' | 'unchanged' | 'retired';
  /** The newest version once it is saved. */
  version: number;
  before?: Definition;
  after?: Definition;
}

/** What an admin asks for: definitions to save, and live ones to take out of use. */
export interface Proposal {
  candidates: Candidate[];
  /** `absent` retires whatever is not among the candidates. */
  retire: 'absent' | (DefinitionId & { baseVersion?: number })[];
}

export function changesFor({ candidates, retire }: Proposal, latest: Latest): Change[] {
  const saved = candidates.flatMap(({ type, name, definition }) =>
    definition ? [saving({ type, name }, definition, latest.get(labelOf({ type, name })))] : [],
  );
  const named = new Set((retire === 'absent' ? candidates : retire).map(labelOf));
  const leaving = live(latest).filter((stored) => named.has(labelOf(stored)) !== (retire === 'absent'));
  return [...saved, ...leaving.map(retiring)];
}

function saving(id: DefinitionId, after: Definition, stored: Version | undefined): Change {
  const next = (stored?.version ?? 0) + 1;
  if (!stored || stored.retired) return { ...id, outcome: 'created', version: next, after };
  const before = stored.definition;
  return JSON.stringify(before) === JSON.stringify(after)
    ? { ...id, outcome: 'unchanged', version: stored.version, before, after }
    : { ...id, outcome: 'updated', version: next, before, after };
}

function retiring({ type, name, version, definition }: Version): Change {
  return { type, name, outcome: 'retired', version: version + 1, before: definition };
}
