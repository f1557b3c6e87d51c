import type { WrittenCase } from '../../cases/case.ts';
import { type Remark, sameName } from '../bridge.ts';
import type { ImportedAgent } from './agents.ts';
import type { Suite } from './read-tests.ts';

const LONGEST_TITLE = 80;

export function toCases({ name, subject, tests }: Suite, agents: ImportedAgent[], remarks: Remark[]): WrittenCase[] {
  const omit = (reason: string): [] => {
    remarks.push({ about: `tests ${name}`, type: 'omitted', reason });
    return [];
  };
  const agent = agentFor(subject, agents);
  if (!agent) return omit(`They test ${subject}, which is not among the imported agents.`);
  const others = [...new Set(tests.flatMap((test) => test.others))];
  if (others.length > 0) omit(`A case checks tools and the reply, and has nothing for: ${others.join(', ')}.`);

  return tests.flatMap(({ utterance, actions, outcome, hasSetting }, index): WrittenCase[] => {
    const number = index + 1;
    const toolOf = (action: string): string | undefined => agent.assigned.get(action.toLowerCase());
    const lacking = actions?.find((action) => !toolOf(action));
    if (hasSetting) return omit(`Case ${number} starts from variables or earlier messages.`);
    if (lacking) return omit(`Case ${number} expects ${lacking}, which the agent was not given.`);
    if (!utterance || !(actions || outcome)) return omit(`Case ${number} has no message, or expects no tool or reply.`);
    const tools = actions?.flatMap((action) => toolOf(action) ?? []);
    const expect = {
      ...(tools && (tools.length > 0 ? { includes: tools } : { tools })),
      ...(outcome && { reply: { judge: literal(`The reply agrees with this: ${outcome}`) } }),
    };
    const title = `${number}. ${utterance.replace(/\s+/g, ' ').slice(0, LONGEST_TITLE)}`;
    const step = { message: literal(utterance), approver: 'admin' as const, expect };
    return [{ case: title, agent: agent.definition.agent, steps: [step] }];
  });
}

/** Tests name the agent, and its planners are `Name` or, version by version, `Name_v2`. The newest counts. */
function agentFor(subject: string, agents: ImportedAgent[]): ImportedAgent | undefined {
  return agents
    .filter(({ planner }) => sameName(planner, subject) || sameName(planner.replace(/_v\d+$/, ''), subject))
    .sort((a, b) => a.planner.localeCompare(b.planner, 'en', { numeric: true }))
    .at(-1);
}

/** In a case, `$name` stands for a record. */
function literal(text: string): string {
  return text.replace(/\$(?=[a-z$])/g, () => '$$');
}
