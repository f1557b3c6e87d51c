import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Call } from '../api/calls.ts';
import { useMe } from '../api/session.ts';
import { formatFromNow } from '../i18n/format.ts';
import { t } from '../i18n/i18n.ts';
import { TextLink } from '../ui/links.tsx';
import { inWords } from '../ui/names.ts';

/** Which agent asked, by what way, and when. */
export function Origin({
  call: { agent, tool, channel, createdAt, conversationId, userId },
}: {
  call: Call;
}): ReactNode {
  const own = useMe().user.id === userId;
  const way = channel === 'chat' ? t('Chat') : channel.toUpperCase();
  return (
    <Text size="xs" c="dimmed" mb={6} px={4}>
      {inWords(agent)} · {inWords(tool)} · {formatFromNow(createdAt)} ·{' '}
      {own && channel === 'chat' && conversationId ? (
        <TextLink
          inherit
          underline="always"
          to="/chat/$agent"
          params={{ agent }}
          search={{ conversation: conversationId }}
        >
          {t('Open the conversation')}
        </TextLink>
      ) : (
        way
      )}
    </Text>
  );
}
