import { parse } from 'node:path';
import type { Project } from '../project.ts';
import { evaluationXml, testSpecYaml } from './shapes.ts';

interface AgentTest {
  utterance: string;
  actions: string[] | undefined;
  outcome: string | undefined;
  /** Whether it starts from variables or from earlier messages. */
  hasSetting: boolean;
  /** What else it measures. */
  others: string[];
}

export interface Suite {
  name: string;
  subject: string;
  tests: AgentTest[];
}

const ACTIONS = ['action_sequence_match', 'actions_assertion'];
const OUTCOME = ['bot_response_rating', 'output_validation'];

export async function readEvaluation(project: Project, path: string, name: string): Promise<Suite> {
  const { subjectName, testCase } = await project.xml(path, 'AiEvaluationDefinition', evaluationXml);
  const tests = testCase.map(({ inputs, expectation }): AgentTest => {
    const expected = (names: string[]): string | undefined =>
      expectation.find((each) => names.includes(each.name))?.expectedValue || undefined;
    return {
      utterance: inputs.utterance,
      // The list is written as in Python or JSON: ['First', 'Second'].
      actions: expected(ACTIONS)?.split(/\W+/).filter(Boolean),
      outcome: expected(OUTCOME),
      hasSetting: inputs.contextVariable.length + inputs.conversationHistory.length > 0,
      others: expectation.map((each) => each.name).filter((each) => ![...ACTIONS, ...OUTCOME].includes(each)),
    };
  });
  return { name, subject: subjectName, tests };
}

/** The test specs in `specs/`, where the Salesforce CLI keeps them. */
export async function readSpecs(project: Project): Promise<Suite[]> {
  const suites: Suite[] = [];
  for (const path of await project.filesIn(['specs'])) {
    if (!/\.ya?ml$/i.test(path)) continue;
    for (const { subjectName, testCases } of await project.yaml(path, 'testCases', testSpecYaml)) {
      const tests = testCases.map(
        (test): AgentTest => ({
          utterance: test.utterance,
          actions: test.expectedActions ?? undefined,
          outcome: test.expectedOutcome || undefined,
          hasSetting: Boolean(test.contextVariables?.length || test.conversationHistory?.length),
          others: (['expectedTopic', 'metrics', 'customEvaluations'] as const).filter((key) => test[key]?.length),
        }),
      );
      suites.push({ name: parse(path).name.replace(/\W+/g, '_'), subject: subjectName, tests });
    }
  }
  return suites;
}
