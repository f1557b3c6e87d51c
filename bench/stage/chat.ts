import type { Bench } from '../frame/scenario.ts';
import { CASE_FIELDS, type Org } from './org.ts';
import { type Env, inRepository, Program } from './program.ts';
import { agent } from './reins.ts';

const CASES_BY_STATUS = `SELECT ${CASE_FIELDS.join(', ')} FROM Case WHERE Status = :status ORDER BY CaseNumber LIMIT 5`;

/** Query tools that differ in name only. */
export function caseTools(count: number): { tool: string; kind: string; description: string; query: string }[] {
  return Array.from({ length: count }, (_, index) => ({
    tool: `cases_${index}`,
    kind: 'soql-template',
    description: `List the five oldest cases of queue ${index} that have a status. Does not change any case.`,
    query: CASES_BY_STATUS,
  }));
}

/** An agent with that many such tools. */
export function caseAgent(count: number): object[] {
  const tools = caseTools(count);
  return [...tools, agent(tools.map(({ tool }) => tool))];
}

/** Starts the mock model, and gives the settings that point Reins at it. It ends its replies `together` at a time. */
export async function startModel(bench: Bench, org: Org, { toolSteps = 5, together = 1 } = {}): Promise<Env> {
  const cases = await org.query(CASES_BY_STATUS.replace(':status', "'Closed'"));
  const args = [
    inRepository('bench/mocks/model.js'),
    String(cases.at(-1)?.CaseNumber),
    String(toolSteps),
    String(together),
  ];
  const { url } = await Program.node(bench, args).ready();
  return { REINS_MODEL: 'compatible:mock', REINS_MODEL_URL: url, REINS_MODEL_CONTEXT: '128000' };
}
