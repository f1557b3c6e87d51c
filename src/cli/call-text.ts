import type { Call, CallStatus } from '../core/call.ts';
import { cardText } from './card.ts';
import type { Output } from './output.ts';
import { lines, styled, type Text } from './text.ts';

const COLORS: Partial<Record<CallStatus, 'green' | 'yellow'>> = {
  succeeded: 'green',
  pending: 'yellow',
  approved: 'yellow',
  sending: 'yellow',
};

/** What a person can do about a call, where the model's text cannot tell them. */
const NEXT: Partial<Record<CallStatus, (id: string) => string>> = {
  pending: (id) => `Nothing has been sent. Decide with "reins approve ${id}" or "reins deny ${id}".`,
  stale: (id) => `Get a fresh card with "reins renew ${id}".`,
  expired: (id) => `Get a fresh card with "reins renew ${id}".`,
  unknown: (id) => `Look in Salesforce, then record what you found: "reins settle ${id} succeeded", or "failed".`,
};

export function statusText(status: CallStatus): Text {
  return styled(['bold', COLORS[status] ?? 'red'], status);
}

/** Prints a call as its command's answer. A held call shows its card; any other does when `withCard` is set. */
export function printCall(out: Output, call: Call, profile?: string, withCard = false): void {
  const held = call.status === 'pending';
  const next = NEXT[call.status]?.(call.id).replaceAll('"reins ', profile ? `"reins --profile ${profile} ` : '$&');
  out.result(
    call,
    lines([
      ...(call.card && (held || withCard) ? [cardText(call.card)] : []),
      ...(held && call.card ? [] : [call.text]),
      [statusText(call.status), styled('dim', `  ${call.tool}  call ${call.id}`)],
      ...(next ? [next] : []),
    ]),
  );
}
