import { lists } from '../../definitions/access.ts';
import type { ApprovalRule } from '../../definitions/approval-rules.ts';
import { DEFAULT_UNTRUSTED_HOURS } from '../../definitions/untrusted.ts';
import type { WorstCase } from './worst-case.ts';

const STRICTNESS: ApprovalRule['approval'][] = ['automatic', 'requester', 'second-person', 'refuse'];

function added(before: string[] | undefined, after: string[] | undefined): string[] {
  return (after ?? []).filter((name) => !lists(before, name));
}

export function widerBudgets({ budgets: before }: WorstCase, { budgets: after }: WorstCase, tools: string[]): string[] {
  const { callsPerDay = {}, ...daily } = before;
  const limits = [
    ...Object.entries(daily).map(([name, old]) => ({ name, old, now: after[name as keyof typeof daily] })),
    ...Object.entries(callsPerDay)
      .filter(([tool]) => tools.includes(tool))
      .map(([tool, old]) => ({ name: `callsPerDay.${tool}`, old, now: after.callsPerDay?.[tool] })),
  ];
  return limits.flatMap(({ name, old, now }) =>
    old !== undefined && (now ?? Infinity) > old ? `${name} rises from ${old} to ${now ?? 'no limit'}.` : [],
  );
}

export function widerAudience({ audience: before }: WorstCase, { audience: after }: WorstCase): string[] {
  if (before === 'everyone') return [];
  if (after === 'everyone') return ['Everyone may now use it.'];
  const names = (['permissionSets', 'groups', 'users'] as const).flatMap((key) => added(before[key], after[key]));
  return names.length > 0 ? [`Its audience gains ${names.join(', ')}.`] : [];
}

/** Conditions are compared as text, so a rule whose `when` was reworded counts as loosened. */
export function widerApproval({ approvalRules: before }: WorstCase, { approvalRules: after }: WorstCase): string[] {
  const isAutomatic = ({ approval }: ApprovalRule): boolean => approval === 'automatic';
  const automatic = after
    .filter(isAutomatic)
    .filter((rule) => !before.some((old) => isAutomatic(old) && matchesAllOf(old, rule)))
    .map(({ name }) => `The rule "${name}" may approve more without a person.`);
  const loosened = before
    .filter((old) => !isAutomatic(old) && (old.approval !== 'requester' || after.some(isAutomatic)))
    .filter((old) => !after.some((rule) => matchesAllOf(rule, old) && isAsStrict(rule, old)))
    .map(({ name, approval }) => `The rule "${name}" (${approval}) is removed, or may hold less than it did.`);
  return [...automatic, ...loosened];
}

function matchesAllOf(wide: ApprovalRule, narrow: ApprovalRule): boolean {
  const within = (all: string[] | undefined, some: string[] | undefined): boolean =>
    !all || (some?.every((name) => all.includes(name)) ?? false);
  const onRecords = ({ object, operations }: ApprovalRule): boolean => Boolean(object ?? operations);
  return (
    (!wide.object || lists([wide.object], narrow.object ?? '')) &&
    within(wide.operations, narrow.operations) &&
    within(wide.tools, narrow.tools) &&
    (!wide.when || (wide.when === narrow.when && onRecords(wide) === onRecords(narrow)))
  );
}

function isAsStrict(rule: ApprovalRule, old: ApprovalRule): boolean {
  const rise = STRICTNESS.indexOf(rule.approval) - STRICTNESS.indexOf(old.approval);
  if (rise !== 0 || !(old.approvers?.groups ?? old.approvers?.permissionSets)) return rise >= 0;
  const { groups, permissionSets } = rule.approvers ?? {};
  const newcomers = [...added(old.approvers?.groups, groups), ...added(old.approvers?.permissionSets, permissionSets)];
  return Boolean(groups ?? permissionSets) && newcomers.length === 0;
}

export function widerTrust({ untrusted: before }: WorstCase, { untrusted: after }: WorstCase): string[] {
  const trusted = [
    ...added(after.fields, before.fields),
    ...added(before.trustedFields, after.trustedFields),
    ...added(before.trustedTools, after.trustedTools),
  ];
  const [old, now] = [before.hours ?? DEFAULT_UNTRUSTED_HOURS, after.hours ?? DEFAULT_UNTRUSTED_HOURS];
  return [
    ...(trusted.length > 0 ? [`It now trusts the text of ${trusted.join(', ')}.`] : []),
    ...(now < old ? [`The precautions after untrusted text fall from ${old} to ${now} hours.`] : []),
  ];
}
