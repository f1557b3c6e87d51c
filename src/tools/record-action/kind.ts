import type { Kind } from '../kind.ts';
import { config, type RecordActionConfig } from './config.ts';

export const recordAction: Kind<RecordActionConfig> = {
  name: 'record-action',
  category: { default: 'action', lock: 'It changes records, so a person must approve each call.' },
  config,
  prepare: async (given, context) => (await import('./prepare.ts')).prepareRecordAction(given, context),
};
