/** The parts of Agentforce's metadata that an import reads. */
import { z } from 'zod';
import { listOf } from '../../../salesforce/metadata/xml.ts';
import { mappingAttribute } from '../../../tools/invocable/agentforce.ts';

const text = z.string().default('');
const flag = z.stringbool({ truthy: ['true', '1'], falsy: ['false', '0', ''] }).optional();

function many<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.preprocess(listOf, z.array(item)).default([]);
}

/** What lives inside a planner or a topic carries its names, as it has no file to take one from. */
const localNames = { fullName: text, developerName: text, localDeveloperName: text, name: text };

export const functionXml = z.object({
  ...localNames,
  masterLabel: text,
  description: text,
  invocationTarget: text,
  invocationTargetType: z.string(),
  isConfirmationRequired: flag,
  isIncludeInProgressIndicator: flag,
  progressIndicatorMessage: z.string().optional(),
  mappingAttributes: many(mappingAttribute),
  source: text,
});

const functionLinks = many(z.object({ functionName: z.string() }));

export const topicXml = z.object({
  ...localNames,
  masterLabel: text,
  description: text,
  scope: text,
  canEscalate: flag,
  genAiFunctions: functionLinks,
  localActionLinks: functionLinks,
  localActions: many(functionXml),
  genAiPluginInstructions: many(z.object({ description: text, sortOrder: z.coerce.number().default(0) })),
});

const member = z.object({
  genAiFunctionName: text,
  genAiPluginName: text,
  genAiCustomizedPlugin: topicXml.optional(),
});

export const plannerXml = z.object({
  masterLabel: text,
  description: text,
  genAiFunctions: many(member),
  genAiPlugins: many(member),
  localActionLinks: many(member),
  localTopicLinks: many(member),
  localTopics: many(topicXml),
  plannerActions: many(functionXml),
  attributeMappings: many(
    z.object({
      attributeName: z.string(),
      attributeType: text,
      mappingType: text,
      mappingTargetName: text,
      constantValue: text,
    }),
  ),
  ruleExpressionAssignments: many(z.object({ ruleExpressionName: z.string(), targetName: z.string() })),
});

export const evaluationXml = z.object({
  subjectName: z.string(),
  testCase: many(
    z.object({
      expectation: many(z.object({ name: text, expectedValue: text })),
      inputs: z.object({
        utterance: text,
        contextVariable: many(z.unknown()),
        conversationHistory: many(z.unknown()),
      }),
    }),
  ),
});

/** The YAML that `sf agent test create` starts from. */
export const testSpecYaml = z.object({
  subjectName: z.string(),
  testCases: z.array(
    z.object({
      utterance: z.string(),
      expectedTopic: z.string().nullish(),
      expectedActions: z.array(z.string()).nullish(),
      expectedOutcome: z.string().nullish(),
      metrics: z.array(z.unknown()).nullish(),
      customEvaluations: z.array(z.unknown()).nullish(),
      contextVariables: z.array(z.unknown()).nullish(),
      conversationHistory: z.array(z.unknown()).nullish(),
    }),
  ),
});

export const isApiName = (name: string): boolean => /^[A-Za-z]\w*$/.test(name);

export type FunctionXml = z.infer<typeof functionXml>;
export type TopicXml = z.infer<typeof topicXml>;
export type PlannerXml = z.infer<typeof plannerXml>;
export type Mapping = PlannerXml['attributeMappings'][number];
