import type { Change } from '../definitions/changes.ts';
import { labelOf } from '../definitions/definition.ts';
import { describeFinding, type Finding } from '../definitions/findings.ts';
import type { Report } from '../definitions/save.ts';
import { lines, styled, type Text } from './text.ts';

const COLORS = { created: 'green', updated: 'yellow', retired: 'red', unchanged: 'dim' } as const;

/** What `apply` did or `check` found, ending in `verdict`. Unchanged definitions are only counted. */
export function reportText({ changes, errors, drafts, warnings }: Report, verdict: string): Text {
  const listed = errors.length > 0 ? [] : changes.filter(({ outcome }) => outcome !== 'unchanged');
  return lines([
    ...listed.map((change) => [
      styled(COLORS[change.outcome], change.outcome.padEnd(9)),
      labelOf(change),
      styled('dim', ` (version ${change.version})`),
    ]),
    ...findings(styled('cyan', 'Draft, withheld until it checks out: '), drafts),
    ...findings(styled('yellow', 'Warning: '), warnings),
    ...findings('', errors),
    verdict,
  ]);
}

/** Such as `2 created, 5 unchanged`. */
export function tally(changes: Change[]): string {
  return Object.keys(COLORS)
    .map((outcome) => ({ outcome, count: changes.filter((change) => change.outcome === outcome).length }))
    .filter(({ count }) => count > 0)
    .map(({ outcome, count }) => `${count} ${outcome}`)
    .join(', ');
}

function findings(heading: Text, list: Finding[]): Text[] {
  return list.map((finding) => [heading, describeFinding(finding)]);
}
