import { ReinsError } from '../../core/errors.ts';
import type { PlanHeader } from '../../core/plan.ts';
import type { StoredCall } from '../calls/stored-call.ts';

/** An open call that wants the same change answers for a new one, unless its words were written under other access. */
export function twinWithinAccess(twin: StoredCall, { access }: PlanHeader): StoredCall {
  if (!access || twin.plan?.header.access === access) return twin;
  const message = `The same change is already open as call ${twin.id}, under other access.`;
  throw new ReinsError('policy', 'already_open', message, 'Ask the user to decide that call.');
}
