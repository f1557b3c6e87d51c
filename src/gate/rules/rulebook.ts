import type { Category } from '../../core/call.ts';
import { ReinsError } from '../../core/errors.ts';
import { digestOf } from '../../core/json.ts';
import { changesRecords, type Step } from '../../core/plan.ts';
import type { ApprovalRule } from '../../definitions/approval-rules.ts';
import { type Condition, prepareCondition } from '../../definitions/rule-condition.ts';
import { isOutage, type OrgReader } from '../../salesforce/org.ts';

export interface ReadyRule extends ApprovalRule {
  condition: Condition | undefined;
}

/** An agent's rules as they bear on calls of one tool. */
export class Rulebook {
  readonly #rules: ApprovalRule[];
  readonly #org: OrgReader;

  /** `org` is the requester's own view, not narrowed: a rule may read what the agent may not. */
  constructor(rules: ApprovalRule[], { tool, category }: { tool: string; category: Category }, org: OrgReader) {
    this.#rules = rules.filter(({ tools }) => (tools ? tools.includes(tool) : category === 'action'));
    this.#org = org;
  }

  get isEmpty(): boolean {
    return this.#rules.length === 0;
  }

  forStep(step: Step): Promise<ReadyRule[]> {
    const rules = this.#rules.filter(({ object, operations }) =>
      changesRecords(step)
        ? covers(object, step.object) && (!operations || operations.includes(step.operation))
        : step.transport !== 'none' && !object && !operations,
    );
    return Promise.all(rules.map(async (rule) => ({ ...rule, condition: await this.#prepare(rule) })));
  }

  /** Differs once a rule that could bear on a plan over these objects is added, changed or removed. */
  digest(objects: string[]): string {
    return digestOf(this.#rules.filter(({ object }) => !object || objects.some((name) => covers(object, name))));
  }

  async #prepare(rule: ApprovalRule): Promise<Condition | undefined> {
    try {
      return rule.when ? await prepareCondition(rule.when, rule.object, this.#org) : undefined;
    } catch (error) {
      throw ruleFailed(rule, error);
    }
  }
}

function covers(written: string | undefined, object: string): boolean {
  return !written || written.toLowerCase() === object.toLowerCase();
}

/** The cause is left out when it comes from evaluating, since it may quote a value that the model must not see. */
export function ruleFailed({ name }: ApprovalRule, cause?: unknown, where = ''): unknown {
  if (cause && (!(cause instanceof ReinsError) || isOutage(cause))) return cause;
  const why = cause instanceof Error ? cause.message : 'A value that it reads is empty, unknown or of another type.';
  const message = `The approval rule "${name}" could not be evaluated${where}, so the call is refused. ${why}`;
  return new ReinsError('policy', 'rule_failed', message, 'Do not retry. Ask an admin to look at the rule.');
}
