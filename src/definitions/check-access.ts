import { ReinsError } from '../core/errors.ts';
import { suggest } from '../core/nearest.ts';
import { fieldOf } from '../salesforce/fields.ts';
import { isOutage, type ObjectDescribe, type OrgReader } from '../salesforce/org.ts';
import { lists, type ObjectAccess } from './access.ts';
import type { AgentDefinition } from './definition.ts';
import type { Path, Remark } from './findings.ts';

/** What can be told of an agent's access without an org. Its shape is already checked. */
export function checkAccessAlone({ access, beyondAccess = [], tools = [] }: Partial<AgentDefinition>): Remark[] {
  const objects = Object.keys(access ?? {});
  const twice = objects
    .filter((name, index) => lists(objects.slice(0, index), name))
    .map((name) => ({ path: ['access', name], message: `${name} is listed twice.`, fix: 'Keep one entry.' }));
  const strangers = beyondAccess.flatMap((name, index) => {
    if (tools.includes(name)) return [];
    const fix = suggest(name, tools, 'Add it to "tools", or remove it here.');
    return { path: ['beyondAccess', index], message: `The agent has no tool "${name}".`, fix };
  });
  return [...twice, ...strangers];
}

/** Every name and row rule under `access`, against the org's describes. */
export async function checkAccessInOrg({ access = {} }: AgentDefinition, org: OrgReader): Promise<Remark[]> {
  const remarks: Remark[] = [];
  async function at(path: Path, check: () => unknown): Promise<void> {
    try {
      await check();
    } catch (error) {
      if (!(error instanceof ReinsError) || isOutage(error)) throw error;
      const { message, next = 'Change it to match the org.' } = error.problem;
      remarks.push({ path: ['access', ...path], message, fix: next });
    }
  }
  const checks = Object.entries(access).map(([name, rule]) =>
    at([name], async () => {
      const object = await org.describe(name);
      for (const list of ['fields', 'masked'] as const) {
        for (const [index, field] of (rule[list] ?? []).entries()) {
          await at([name, list, index], () => fieldOf(object, field));
        }
      }
      await at([name, 'where'], () => checkRowRule(object, rule));
    }),
  );
  await Promise.all(checks);
  return remarks;
}

async function checkRowRule(object: ObjectDescribe, { where, operations }: ObjectAccess): Promise<void> {
  if (!where) return;
  const { parseCondition } = await import('../salesforce/soql/condition.ts');
  const formula = parseCondition(where, object).fields.find((name) => fieldOf(object, name).calculated);
  if (!formula || !operations.some((operation) => operation === 'create' || operation === 'update')) return;
  const message = `${formula} is calculated, so Reins cannot tell whether a record would still match after a write.`;
  const next = 'Compare the fields that it is made from, or remove create and update.';
  throw new ReinsError('input', 'invalid_condition', message, next);
}
