import type { Remark } from '../app/agentforce/bridge.ts';
import { styled, type Text } from './text.ts';

const HEADINGS: Record<Remark['type'], string> = {
  guard: 'Guards that need your attention',
  omitted: 'Not carried over',
  changed: 'Carried over with a change',
};

/** What did not cross to or from Agentforce as it was, with the guards first. */
export function remarksText(remarks: Remark[]): Text[] {
  return Object.entries(HEADINGS).flatMap(([type, heading]) => {
    const listed = remarks.filter((remark) => remark.type === type);
    const rows = listed.map(({ about, reason }) => ['  ', styled('cyan', about), ': ', reason.replace(/\s+/g, ' ')]);
    return rows.length > 0 ? [styled('bold', heading), ...rows, ''] : [];
  });
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
