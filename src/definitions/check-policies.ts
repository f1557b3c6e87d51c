import { ReinsError } from '../core/errors.ts';
import type { Json } from '../core/json.ts';
import { suggest } from '../core/nearest.ts';
import { fieldOf, isNumberField } from '../salesforce/fields.ts';
import { isOutage, type OrgReader } from '../salesforce/org.ts';
import type { ApprovalRule } from './approval-rules.ts';
import { about, type Candidate } from './check-alone.ts';
import { unknownIn } from './check-audience.ts';
import type { AgentDefinition } from './definition.ts';
import type { Finding, Path, Remark } from './findings.ts';
import {
  type Condition,
  checkCondition,
  type Facts,
  prepareCondition,
  type RuleField,
  toCel,
} from './rule-condition.ts';

interface PolicyRemarks {
  errors: Remark[];
  warnings: Remark[];
}

/** The budgets, approval rules and untrusted fields of each agent. */
export async function checkPolicies(
  candidates: Candidate[],
  org?: OrgReader,
): Promise<Record<keyof PolicyRemarks, Finding[]>> {
  const found = await Promise.all(
    candidates.flatMap((candidate) => {
      if (!candidate.definition || 'tool' in candidate.definition) return [];
      return checkAgent(candidate.definition, org).then((remarks) => ({ candidate, ...remarks }));
    }),
  );
  const placed = (kind: keyof PolicyRemarks): Finding[] =>
    found.flatMap((each) => each[kind].map((remark) => about(each.candidate, remark)));
  return { errors: placed('errors'), warnings: placed('warnings') };
}

/** A misspelt name in a budget or a rule would limit nothing while it seemed to, so each is an error. */
function checkNames({ tools = [], budgets, approvalRules = [] }: AgentDefinition): Remark[] {
  const named: [string, Path][] = [
    ...Object.keys(budgets?.callsPerDay ?? {}).map((tool): [string, Path] => [tool, ['budgets', 'callsPerDay', tool]]),
    ...approvalRules.flatMap((rule, at) =>
      (rule.tools ?? []).map((tool, index): [string, Path] => [tool, ['approvalRules', at, 'tools', index]]),
    ),
  ];
  const strangers = named
    .filter(([tool]) => !tools.includes(tool))
    .map(([tool, path]) => ({
      path,
      message: `The agent has no tool "${tool}".`,
      fix: suggest(tool, tools, 'Name one of its "tools".'),
    }));
  const unasked = approvalRules.flatMap(({ approvers, approval }, at) =>
    approvers && approval !== 'second-person'
      ? {
          path: ['approvalRules', at, 'approvers'],
          message: `"approvers" has no meaning with "approval: ${approval}".`,
          fix: 'Set "approval: second-person", or remove it.',
        }
      : [],
  );
  return [...strangers, ...unasked];
}

/** Conditions and field names. Without an org, only what a condition's own text shows. */
async function checkAgent(agent: AgentDefinition, org?: OrgReader): Promise<PolicyRemarks> {
  const found: PolicyRemarks = { errors: checkNames(agent), warnings: [] };
  const attempt = async (path: Path, check: () => Promise<unknown>): Promise<void> => {
    try {
      await check();
    } catch (error) {
      if (!(error instanceof ReinsError) || isOutage(error)) throw error;
      found.errors.push({ path, message: error.problem.message, fix: error.problem.next ?? 'Correct it.' });
    }
  };
  for (const [at, rule] of (agent.approvalRules ?? []).entries()) {
    const path = ['approvalRules', at];
    const { object, when, approvers } = rule;
    const before = found.errors.length;
    if (org && object) await attempt([...path, 'object'], () => org.describe(object));
    if (when && found.errors.length === before) {
      await attempt([...path, 'when'], async () => {
        if (!org) return checkCondition(when, object);
        const warning = tryOut(rule, await prepareCondition(when, object, org));
        if (warning) found.warnings.push({ path: [...path, 'when'], ...warning });
      });
    }
    for (const list of ['groups', 'permissionSets'] as const) {
      if (org) found.warnings.push(...(await unknownIn([...path, 'approvers'], list, approvers?.[list] ?? [], org)));
    }
  }
  for (const [at, name] of (agent.untrusted?.fields ?? []).entries()) {
    const [object = '', field = ''] = name.split('.');
    if (!org) break;
    await attempt(['untrusted', 'fields', at], async () => {
      const described = await org.describe(object);
      return field === '*' || fieldOf(described, field);
    });
  }
  return found;
}

/** Runs a condition on made-up values, which throws on most mistakes of type, and then on blanks. */
function tryOut(
  { object = '', operations, when = '' }: ApprovalRule,
  condition: Condition,
): Omit<Remark, 'path'> | undefined {
  const derived = condition.fields.find(({ side, field }) => side !== 'old' && !field.createable && !field.updateable);
  if (derived) {
    const message = `Salesforce sets ${derived.path} itself, so its new value is not known before the record is saved.`;
    throw new ReinsError('policy', 'invalid_rule', message, `Use old.${derived.path}, or the field that decides it.`);
  }
  // Arguments differ from tool to tool, so there is nothing to make them up from.
  if (/\bargs\b/.test(when)) return undefined;
  const user = toCel({ id: '', username: '' });
  const operation = operations?.[0] ?? 'update';
  const facts: Facts = {
    operation,
    object,
    tool: '',
    channel: 'chat',
    count: 1n,
    effects: ['write'],
    args: null,
    user,
  };
  condition.holds(facts, sampleOf);
  for (const blank of condition.fields.filter(({ side, field }) => side !== 'changed' && field.nillable)) {
    try {
      condition.holds(facts, (field) =>
        field.side === blank.side && field.path === blank.path ? null : sampleOf(field),
      );
    } catch {
      const name = [blank.side, ...blank.written].join('.');
      return {
        message: `The condition fails when ${name} is empty, and a rule that fails refuses the call.`,
        fix: `Start it with ${name} != null &&, or with ${name} == null ||.`,
      };
    }
  }
  return undefined;
}

/** Text is a number's digits, and dates are real ones, so that a conversion in the condition works. */
function sampleOf({ side, field }: RuleField): Json {
  if (side === 'changed' || field.type === 'boolean') return true;
  if (isNumberField(field)) return 1;
  return { date: '2030-01-31', datetime: '2030-01-31T12:00:00Z' }[field.type] ?? '1';
}
