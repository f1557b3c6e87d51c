import { z } from 'zod';
import { phrase } from '../../core/phrase.ts';
import { apiName, invocableConfig } from '../invocable/config.ts';
import type { Executor } from '../invocable/executor.ts';
import { prepareInvocable } from '../invocable/prepare.ts';
import type { Kind } from '../kind.ts';

const config = z.strictObject({
  template: apiName('The API name of a Prompt Builder template.'),
  ...invocableConfig.shape,
  effects: invocableConfig.shape.effects.describe('What its Flows or Apex do besides supplying text. None by default.'),
});

const executor: Omit<Executor, 'name'> = {
  family: 'generatePromptResponse',
  noun: 'prompt template',
  title: (action) => phrase('Run prompt template: {{action}}', { action }),
  // The API does not show which Flows and classes a template draws on.
  mode: async () => ({
    systemMode: 'unknown',
    notes: [phrase('A template can draw on Flows and Apex, which may run in system mode.')],
  }),
};

export const promptTemplate: Kind<z.infer<typeof config>> = {
  name: 'prompt-template',
  category: { default: 'read' },
  config,
  prepare: (given, context) =>
    prepareInvocable({ ...executor, name: given.template }, { ...given, effects: given.effects ?? [] }, context),
};
