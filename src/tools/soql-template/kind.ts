import type { Kind } from '../kind.ts';
import { type TemplateConfig, templateConfig } from './config.ts';

export const soqlTemplate: Kind<TemplateConfig> = {
  name: 'soql-template',
  category: { default: 'read', lock: 'A SOQL template can only read.' },
  config: templateConfig,
  async prepare(config, { org }) {
    const { prepareTemplate } = await import('./template.ts');
    return prepareTemplate(config, org);
  },
};
