import type { Call } from '../api/calls.ts';
import { formatNumber } from '../i18n/format.ts';
import { t } from '../i18n/i18n.ts';

export const CHANNEL_NAMES: Record<Call['channel'], string> = { chat: t('Chat'), mcp: 'MCP', api: 'API', cli: 'CLI' };

/** One request can cost a fraction of a cent. With no price known, it is a dash. */
export function dollars(amount: number | undefined): string {
  if (amount === undefined) return '–';
  return formatNumber(amount, { style: 'currency', currency: 'USD', maximumFractionDigits: amount < 1 ? 4 : 2 });
}

export function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${formatNumber(ms / 1000, { maximumFractionDigits: 1 })} s`;
}
