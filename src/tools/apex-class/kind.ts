import { z } from 'zod';
import { phrase } from '../../core/phrase.ts';
import { apiName, invocableConfig } from '../invocable/config.ts';
import type { Executor } from '../invocable/executor.ts';
import { prepareInvocable } from '../invocable/prepare.ts';
import type { Kind } from '../kind.ts';
import { apexMode } from './mode.ts';

const config = z.strictObject({
  class: apiName('The Apex class that has the invocable method.'),
  processesFile: z.boolean().optional().describe("Passes an attachment's rows or text to the class."),
  ...invocableConfig.shape,
});

const executor: Omit<Executor, 'name'> = {
  family: 'apex',
  noun: 'invocable Apex class',
  title: (action) => phrase('Run Apex: {{action}}', { action }),
  mode: apexMode,
};

export const apexClass: Kind<z.infer<typeof config>> = {
  name: 'apex-class',
  category: { default: 'action' },
  config,
  prepare: (given, context) => prepareInvocable({ ...executor, name: given.class }, given, context),
};
