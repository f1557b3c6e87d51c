import { HOUR } from '../../core/clock.ts';
import type { Effect } from '../../core/plan.ts';
import type { Agent } from '../../definitions/catalog.ts';
import { DEFAULT_UNTRUSTED_HOURS } from '../../definitions/untrusted.ts';
import type { Transaction } from '../../store/transaction.ts';
import type { Session } from '../requests.ts';

// A source is a field such as `Case.Subject`, or one of the two below. Its counter holds when it was last read.

export const ATTACHED_FILE = 'an attached file';

/** Reins cannot see where a report, Apex, a Flow, a prompt template or another server found its text. */
export function resultsOf(tool: string, { untrusted }: Agent): string[] {
  return untrusted.trustedTools?.includes(tool) ? [] : [`results of ${tool}`];
}

type Reader = Pick<Session, 'userId' | 'agent' | 'conversationId'>;

/** Other channels do not tell one conversation from the next, so there it is the user and the agent. */
function scopeOf({ userId, agent, conversationId }: Reader): string {
  return `untrusted ${userId} ${agent} ${conversationId ?? ''}`;
}

/** Belongs in the commit that releases the text. */
export function noteExposure(tx: Transaction, reader: Reader, sources: string[] = []): void {
  for (const source of sources) tx.setCounter(scopeOf(reader), source, tx.now);
}

/** The sources of untrusted text that may still be in this model's context. */
export async function exposureOf(tx: Transaction, reader: Reader, { untrusted }: Agent): Promise<string[]> {
  const since = reader.conversationId ? 0 : tx.now - (untrusted.hours ?? DEFAULT_UNTRUSTED_HOURS) * HOUR;
  const lastRead = [...(await tx.counters(scopeOf(reader)))];
  return lastRead.flatMap(([source, at]) => (at > since ? source : [])).sort();
}

/** Another server gets the arguments, whatever it is declared to do. Undeclared effects count as all of them. */
export function canCarryOut(remote: boolean, effects: Effect[]): boolean {
  return remote || effects.length > 0;
}
