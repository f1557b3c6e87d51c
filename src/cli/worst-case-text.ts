import { describeGrant } from '../app/impact/grants.ts';
import type { WorstCase } from '../app/impact/worst-case.ts';
import type { ApprovalRule } from '../definitions/approval-rules.ts';

const MODES = { yes: 'in system mode', unknown: 'perhaps in system mode', no: 'as the user' };

export function worstCaseLines(worst: WorstCase): string[] {
  const { grants, sends, imports, opaque, unknown, recipients, approvalRules } = worst;
  const sending = sends.map(({ tool, effects }) => `${tool} (${effects.join(', ')})`).join(', ');
  const onlyContext = recipients === 'context' ? '; email goes only to the context record' : '';
  return [
    ...grants.map((grant) => `Can ${describeGrant(grant)} (${grant.through.join(', ')})`),
    ...imports.map(({ tool, maxRows }) => `Can import ${maxRows} rows at a time, outside the budgets (${tool})`),
    ...opaque.map(({ tool, category, effects, systemMode = 'no' }) => {
      const what = [category, ...effects].join(', ');
      return `Cannot be narrowed: ${tool} (${what}), which runs ${MODES[systemMode]}`;
    }),
    ...unknown.map(({ tool, reason }) => `Not counted: ${tool}. ${reason.message}`),
    `Sends: ${sending ? sending + onlyContext : 'nothing'}`,
    `Each user, each day: ${budgetsText(worst)}`,
    ...approvalRules.map(ruleText),
    `Approval${approvalRules.length > 0 ? ', where no rule matches' : ''}: the requester`,
    `Used by: ${audienceText(worst)}`,
  ];
}

function budgetsText({ budgets }: WorstCase): string {
  const { rowsReadPerDay, recordsWrittenPerDay, sendsPerDay, modelDollarsPerDay, callsPerDay = {} } = budgets;
  return [
    `${rowsReadPerDay} rows read, ${recordsWrittenPerDay} records written, ${sendsPerDay} messages`,
    ...(modelDollarsPerDay === undefined ? [] : [`$${modelDollarsPerDay} of model use`]),
    ...Object.entries(callsPerDay).map(([tool, calls]) => `${calls} calls of ${tool}`),
  ].join(', ');
}

function ruleText({ name, approval, approvers }: ApprovalRule): string {
  const who = [...(approvers?.groups ?? []), ...(approvers?.permissionSets ?? [])].join(' or ');
  return `Approval, "${name}": ${approval}${who ? ` in ${who}` : ''}`;
}

function audienceText({ audience }: WorstCase): string {
  return audience === 'everyone' ? audience : ['admins', ...Object.values(audience).flat()].join(', ');
}
