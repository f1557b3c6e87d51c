import type { AuditRow } from '../../store/tables.ts';

/** All that a notice holds. It names no record, and its link decides nothing. */
export interface Notice {
  /** The same on every attempt to deliver it. */
  id: string;
  type: string;
  at: string;
  callId?: string | undefined;
  link: string;
}

/** Where notices go. `deliver` throws when the notice should be tried again. */
export interface Sink {
  name: string;
  /** `requesterId` is the user whose call it is about. */
  deliver(notice: Notice, requesterId: string | undefined): Promise<void>;
}

/** The audit entries that people hear of. */
export const HEADLINES: Record<string, string> = {
  'call.pending': 'A call is waiting for approval',
  'call.unknown': 'The outcome of a call is unknown',
  'stop.set': 'A stop was set',
  'budget.exceeded': 'A budget is used up',
};

export function toNotice({ seq, type, at, call_id }: AuditRow, serverUrl: string): Notice {
  const callId = type.startsWith('call.') ? (call_id ?? undefined) : undefined;
  const link = serverUrl + (callId ? `/approvals/${callId}` : '/audit');
  return { id: `notice_${seq}`, type, at: new Date(at).toISOString(), callId, link };
}
