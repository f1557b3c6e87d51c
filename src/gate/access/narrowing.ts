import type { Value } from '../../core/json.ts';
import type { Plan } from '../../core/plan.ts';
import { missingOperation, SEARCH_TOOL } from '../../definitions/access.ts';
import type { Agent } from '../../definitions/catalog.ts';
import { fieldOf } from '../../salesforce/fields.ts';
import type { OrgReader } from '../../salesforce/org.ts';
import { readRecords } from '../../salesforce/records.ts';
import type { Bindings } from '../../salesforce/soql/condition.ts';
import type { Reach } from '../../tools/kind.ts';
import { checkPlan } from './plans.ts';
import { outsideAccess, Policy } from './policy.ts';
import { narrowedReader } from './reader.ts';
import { Rewrites } from './rewrites.ts';

/** All that an agent's access does for one user, with what it has worked out so far. `org` is always their own reader. */
export class Narrowing {
  readonly #policy: Policy;
  readonly #rewrites: Rewrites;

  constructor({ access = {}, beyondAccess = [] }: Agent, bindings: Bindings) {
    this.#policy = new Policy(access, bindings, beyondAccess.includes(SEARCH_TOOL));
    this.#rewrites = new Rewrites(this.#policy);
  }

  reader(org: OrgReader): OrgReader {
    return narrowedReader(this.#rewrites, org);
  }

  checkPlan(org: OrgReader, plan: Plan): Promise<Plan> {
    return checkPlan(this.#policy, org, plan);
  }

  /** Refuses a tool that could never do its work. */
  assertReaches(reach: Reach): void {
    const why = missingOperation(this.#policy.access, reach);
    if (why) throw outsideAccess(why);
  }

  /** The true values of an open or masked field of open records, by id. */
  async unmask(org: OrgReader, object: string, field: string, ids: string[]): Promise<Map<string, Value>> {
    const open = await this.#policy.readable(org, object);
    const { name } = fieldOf(open.describe, field);
    const records = await readRecords(org, { object, fields: [name], values: ids, where: open.rowRule()?.toSoql() });
    return new Map(records.map((record) => [String(record.Id), record[name] as Value]));
  }
}
