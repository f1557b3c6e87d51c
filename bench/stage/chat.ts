import type { Bench } from '../frame/scenario.ts';
import { CASE_FIELDS, type Org } from './org.ts';
import { type Env, inRepository, Program } from './program.ts';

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

/** Starts the mock model, and gives the settings that point Reins at it. */
export async function startModel(bench: Bench, org: Org, toolSteps = 5): Promise<Env> {
  const cases = await org.query(CASES_BY_STATUS.replace(':status', "'Closed'"));
  const args = [inRepository('bench/mocks/model.js'), String(cases.at(-1)?.CaseNumber), String(toolSteps)];
  const { url } = await Program.node(bench, args).ready();
  return { REINS_MODEL: 'compatible:mock', REINS_MODEL_URL: url, REINS_MODEL_CONTEXT: '128000' };
}
