import { z } from 'zod';
import { phrase } from '../../core/phrase.ts';
import { apiName, invocableConfig } from '../invocable/config.ts';
import type { Executor } from '../invocable/executor.ts';
import { prepareInvocable } from '../invocable/prepare.ts';
import type { Kind } from '../kind.ts';
import { flowMode } from './mode.ts';

const config = z.strictObject({ flow: apiName('The API name of an autolaunched Flow.'), ...invocableConfig.shape });

const executor: Omit<Executor, 'name'> = {
  family: 'flow',
  noun: 'active autolaunched Flow',
  title: (action) => phrase('Run Flow: {{action}}', { action }),
  mode: flowMode,
};

export const flow: Kind<z.infer<typeof config>> = {
  name: 'flow',
  category: { default: 'action' },
  config,
  prepare: (given, context) => prepareInvocable({ ...executor, name: given.flow }, given, context),
};
