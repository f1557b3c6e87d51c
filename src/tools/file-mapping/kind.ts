import type { Kind } from '../kind.ts';
import { type FileMappingConfig, fileMappingConfig } from './config.ts';

export const fileMapping: Kind<FileMappingConfig> = {
  name: 'file-mapping',
  category: { default: 'action', lock: 'An import creates or changes records.' },
  config: fileMappingConfig,
  prepare: async (config, context) => (await import('./prepare.ts')).prepareImport(config, context),
};
