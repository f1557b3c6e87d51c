import { commandLine, type Settings } from '../app/settings.ts';
import type { Call, CallStatus } from '../core/call.ts';
import { cardText } from './card.ts';
import type { Output } from './output.ts';
import { aligned, lines, styled, type Text } from './text.ts';

const COLORS: Partial<Record<CallStatus, 'green' | 'yellow'>> = {
  succeeded: 'green',
  pending: 'yellow',
  approved: 'yellow',
  sending: 'yellow',
};

/** What a person can do about a call, where the model's text cannot tell them. */
function nextStep({ id, status, card }: Call, settings: Settings): string | undefined {
  const command = (words: string): string => `"${commandLine(settings, words)}"`;
  switch (status) {
    case 'pending':
      if (card?.approvers) return `Nothing has been sent. A second person decides with ${command(`approve ${id}`)}.`;
      return `Nothing has been sent. Decide with ${command(`approve ${id}`)} or ${command(`deny ${id}`)}.`;
    case 'approved':
    case 'sending':
      if (status === 'approved' && card?.approvers) return undefined;
      return `Follow it to its end with ${command(`approve ${id}`)}.`;
    case 'stale':
    case 'expired':
      return `Get a fresh card with ${command(`renew ${id}`)}.`;
    case 'unknown':
      return `Look in Salesforce, then record what you found with ${command(`settle ${id} succeeded`)}, or failed.`;
    default:
      return undefined;
  }
}

/** The card and text of an import or a large undo show only examples. */
function downloads({ id, status, card }: Call, settings: Settings): string[] {
  const large =
    card?.undoes && card.changes.length + card.rejected.length < Object.values(card.counts).reduce((a, b) => a + b);
  if (!card || !(card.isImport || large)) return [];
  const command = (kind: string): string => `"${commandLine(settings, `calls ${id} --download ${kind}`)}"`;
  const whole =
    status === 'pending'
      ? `See every row with ${command('plan')}.`
      : `See each row's result with ${command('report')}.`;
  const hasRejects = card.counts.rejected > 0 || status === 'partial' || status === 'failed';
  return hasRejects && card.isImport ? [whole, `Get the rows to correct with ${command('rejected')}.`] : [whole];
}

export function statusText(status: CallStatus): Text {
  return styled(['bold', COLORS[status] ?? 'red'], status);
}

/** Prints a call as its command's answer. A held call shows its card; any other does when `withCard` is set. */
export function printCall(out: Output, call: Call, settings: Settings, { withCard = false } = {}): void {
  const held = call.status === 'pending';
  const next = nextStep(call, settings);
  out.result(
    call,
    lines([
      ...(call.card && (held || withCard) ? [cardText(call.card)] : []),
      ...(held && call.card ? [] : [out.onScreen ? aligned(call.text) : call.text]),
      [statusText(call.status), styled('dim', `  ${call.tool}  call ${call.id}`)],
      ...downloads(call, settings),
      ...(next ? [next] : []),
    ]),
  );
}
