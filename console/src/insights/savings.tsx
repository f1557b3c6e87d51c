import { Box, Group, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, json, type ReplyOf } from '../api/client.ts';
import { t } from '../i18n/i18n.ts';
import { ButtonLink } from '../ui/links.tsx';
import { dollars } from '../ui/measures.ts';
import { inWords } from '../ui/names.ts';
import { Panel } from '../ui/panel.tsx';
import { Loaded } from '../ui/states.tsx';

type Advice = ReplyOf<'getAdvice'>['advice'][number];

const BUTTON = { variant: 'default', size: 'xs' } as const;

export function Savings(): ReactNode {
  const query = useQuery({ queryKey: ['advice'], queryFn: () => json(api.insights.advice.$get()) });
  return (
    <Panel title={t('Ways to save')} lead={t('Each saving is an estimate for chat, over the last four weeks.')}>
      <Loaded query={query}>
        {({ advice }) =>
          advice.length === 0 ? (
            <Text size="sm">{t('No unused tools, heavy schemas or repeated look-ups were found.')}</Text>
          ) : (
            <Box component="ul" m={0} p={0}>
              {advice.map((each) => (
                <Saving key={`${each.kind} ${each.agent} ${each.subject}`} {...each} />
              ))}
            </Box>
          )
        }
      </Loaded>
    </Panel>
  );
}

function Saving({ kind, agent, subject, uses, tokens, savedTokens, savedDollars }: Advice): ReactNode {
  const [finding, remedy] = {
    unused: [
      t('{{subject}} has not been used for four weeks', { subject }),
      t('Remove it to save {{tokens}} tokens in each request.', { tokens }),
    ],
    heavy: [
      t('{{subject}} takes {{tokens}} tokens in each request', { subject, tokens }),
      t('Trim its schema, or make it on-demand.'),
    ],
    picklist: [
      t('{{subject}} was looked up {{uses}} times', { subject, uses }),
      t('Add {{field}} to the prompt.', { field: `{{picklist.${subject}}}` }),
    ],
  }[kind];
  return (
    <Group component="li" py="sm" style={{ borderTop: '1px solid var(--line)' }}>
      <Box flex="1 1 18rem" miw={0} style={{ overflowWrap: 'anywhere' }}>
        <Text size="sm" fw={600}>
          {finding}
        </Text>
        <Text size="sm" c="dimmed">
          {inWords(agent)} · {remedy}
        </Text>
      </Box>
      {savedTokens > 0 && (
        <Text size="sm" fw={600} c="var(--accent)">
          {t('Saves {{count}} tokens', { count: savedTokens })}
          {savedDollars !== undefined && ` · ${dollars(savedDollars)}`}
        </Text>
      )}
      {kind === 'heavy' ? (
        <ButtonLink {...BUTTON} to="/tools/edit/$name" params={{ name: subject }}>
          {t('Open the tool')}
        </ButtonLink>
      ) : (
        <ButtonLink
          {...BUTTON}
          to="/agents/$name"
          params={{ name: agent }}
          search={{ tab: kind === 'unused' ? 'tools' : 'basics' }}
        >
          {t('Open the agent')}
        </ButtonLink>
      )}
    </Group>
  );
}
