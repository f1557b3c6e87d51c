import type { Card } from '../../core/card.ts';
import { DAY } from '../../core/clock.ts';
import { phrase } from '../../core/phrase.ts';
import type { Verdict } from './judge.ts';
import { approverNote } from './wording.ts';

/** Who has to approve a stored plan, and under which rules that was decided. */
export interface Review extends Verdict {
  /** The objects that the plan changes, and the digest of the rules that could bear on them. */
  objects: string[];
  rules: string;
}

/** A second person gets two days beyond the usual one, so that a weekend fits in. */
export function extraWait({ approvers }: Verdict): number {
  return approvers.length > 0 ? 2 * DAY : 0;
}

/** Adds who must approve and why, and what untrusted text the agent had read when it proposed this. */
export function annotate(card: Card, { approvers, automatic }: Verdict, untrusted: string[]): Card {
  const notes = [...card.notes, ...approvers.map(approverNote)];
  for (const rule of automatic ?? []) notes.push(phrase('Approved automatically: {{rule}}', { rule }));
  if (untrusted.length > 0) {
    const sources = untrusted.join(', ');
    notes.push(
      phrase('The agent has read text that outsiders can write ({{sources}}). Check that this was asked for.', {
        sources,
      }),
    );
  }
  return { ...card, notes, ...(approvers.length > 0 && { approvers }), ...(untrusted.length > 0 && { untrusted }) };
}
