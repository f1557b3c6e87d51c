import type { ApproverRule } from '../../core/card.ts';
import { inEnglish, type Phrase, phrase } from '../../core/phrase.ts';

/** Who must approve, and why. */
export function approverNote({ rule, groups, permissionSets }: ApproverRule): Phrase {
  const names = [...groups, ...permissionSets].join(' or ');
  return names
    ? phrase('A second person, in {{names}}, must approve this: {{rule}}', { names, rule })
    : phrase('A second person must approve this: {{rule}}', { rule });
}

export function describeApprovers(approvers: ApproverRule[]): string {
  return approvers.map((each) => `${inEnglish(approverNote(each))}.`).join(' ');
}
