import { SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { t } from '../i18n/i18n.ts';
import { Panel } from '../ui/panel.tsx';
import type { Editing } from './draft.ts';
import { Amount } from './inputs.tsx';

export function Ceilings({ agent, change, errorAt }: Editing): ReactNode {
  return (
    <Panel title={t('Performance and cost controls')}>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <Amount
          label={t('Most tools in a request')}
          description={t('From 1 to 100. The model finds the rest when it needs them.')}
          placeholder="25"
          value={agent.maxTools}
          error={errorAt('maxTools')}
          onChange={(maxTools) => change({ maxTools })}
        />
        <Amount
          label={t('Most rounds of tool calls in a turn')}
          description={t('From 3 to 25. Then the model says what it could not finish.')}
          placeholder="6"
          value={agent.maxToolIterations}
          error={errorAt('maxToolIterations')}
          onChange={(maxToolIterations) => change({ maxToolIterations })}
        />
      </SimpleGrid>
    </Panel>
  );
}
