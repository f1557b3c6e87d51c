import type { Call } from '../../core/call.ts';
import type { ApproverRule } from '../../core/card.ts';
import { ReinsError } from '../../core/errors.ts';
import type { Json } from '../../core/json.ts';
import { changesRecords, type Operation, type PlanHeader, type RowChange, type Step } from '../../core/plan.ts';
import { type Facts, type RuleField, toCel } from '../../definitions/rule-condition.ts';
import type { OrgUser } from '../../salesforce/org.ts';
import { type ReadyRule, type Rulebook, ruleFailed } from './rulebook.ts';

/** What the rules made of a plan. */
export interface Verdict {
  /** One person, who is not the requester, has to satisfy all of these. */
  approvers: ApproverRule[];
  /** Whether a rule asks for the requester or a second person, which holds even a read. */
  asksPerson: boolean;
  /** The rules that let it go without a person, when every row has one and nothing speaks against it. */
  automatic?: string[] | undefined;
}

interface Proposal {
  call: Pick<Call, 'tool' | 'channel' | 'args'>;
  user: OrgUser;
  header: PlanHeader;
  /** With their guards. */
  steps: Iterable<Step> | AsyncIterable<Step>;
  size: number;
}

/** Tries each rule on each row. The strictest match decides for the whole plan, and a refusal is thrown. */
export async function judge(rulebook: Rulebook, { call, user, header, steps, size }: Proposal): Promise<Verdict> {
  if (rulebook.isEmpty) return { approvers: [], asksPerson: false };
  const about = {
    tool: call.tool,
    channel: call.channel,
    count: BigInt(size),
    effects: header.effects,
    args: toCel(call.args),
    user: toCel({ id: user.id, username: user.username }),
  };
  const approvers = new Map<string, ApproverRule>();
  const automatic = new Set<string>();
  let asksPerson = false;
  let covered = mayBeAutomatic(header);
  for await (const step of steps) {
    if (step.transport === 'none') continue;
    const rules = await rulebook.forStep(step);
    const { operation, object, rows } = changesRecords(step) ? step : ONE_RUN;
    const facts = { ...about, operation, object };
    for (const row of rows) {
      const matched = rules.filter((rule) => matches(rule, facts, operation, row));
      covered &&= matched.length > 0 && operation !== 'delete';
      for (const { name, approval, approvers: wanted } of matched) {
        if (approval === 'refuse') throw refusedBy(name, row);
        if (approval === 'automatic') automatic.add(name);
        else asksPerson = true;
        if (approval !== 'second-person') continue;
        const needed = { rule: name, groups: wanted?.groups ?? [], permissionSets: wanted?.permissionSets ?? [] };
        approvers.set(JSON.stringify(needed), needed);
      }
    }
  }
  return {
    approvers: [...approvers.values()],
    asksPerson,
    automatic: covered && !asksPerson ? [...automatic] : undefined,
  };
}

/** A step that changes no record itself is judged once. */
const ONE_RUN = { operation: 'run', object: '', rows: [{ before: {}, after: {} }] as RowChange[] } as const;

/** Undeclared effects count as all of them, so they are ruled out here too. */
function mayBeAutomatic({ effects, messages, source, lane }: PlanHeader): boolean {
  return effects.every((effect) => effect === 'write') && !messages && !source && !lane;
}

function matches(rule: ReadyRule, facts: Facts, operation: Operation | 'run', row: RowChange): boolean {
  try {
    return rule.condition?.holds(facts, (field) => valueFor(field, operation === 'create', row)) ?? true;
  } catch {
    throw ruleFailed(rule, undefined, whereIs(row));
  }
}

/** Nothing, where only Salesforce can tell: a default on a new record, or the id of one that is yet to be created. */
function valueFor({ side, path, field }: RuleField, isNew: boolean, row: RowChange): Json | undefined {
  const old = isNew ? null : Object.hasOwn(row.before, path) ? row.before[path] : row.guard?.[path];
  if (side === 'old') return old;
  if (row.awaits?.field === path) return side === 'changed' ? true : undefined;
  const given = Object.hasOwn(row.after, path);
  if (side === 'changed') return given && row.after[path] !== old;
  if (given) return row.after[path];
  const hasDefault = field.defaultedOnCreate || field.picklistValues.some(({ defaultValue }) => defaultValue);
  return isNew && hasDefault ? undefined : old;
}

function whereIs({ line, id }: RowChange): string {
  return line ? ` for line ${line}` : id ? ` for ${id}` : '';
}

function refusedBy(rule: string, row: RowChange): ReinsError {
  const next = 'Do not try another way to the same end. Tell the user.';
  return new ReinsError('policy', 'refused_by_rule', `The rule "${rule}" forbids this${whereIs(row)}.`, next);
}
