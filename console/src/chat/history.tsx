import { Badge, Button } from '@mantine/core';
import { useInfiniteQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, json } from '../api/client.ts';
import { formatFromNow } from '../i18n/format.ts';
import { t } from '../i18n/i18n.ts';
import { inWords } from '../ui/names.ts';
import { RowLink, RowList } from '../ui/rows.tsx';
import { Failure } from '../ui/states.tsx';

const PAGE = 20;

export function History(): ReactNode {
  const query = useInfiniteQuery({
    queryKey: ['conversations', 'own'],
    queryFn: ({ pageParam }) => json(api.conversations.$get({ query: { limit: String(PAGE), before: pageParam } })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page[PAGE - 1]?.id,
  });
  return (
    <>
      <Failure error={query.error} retry={query.refetch} />
      <RowList title={t('Your conversations')}>
        {query.data?.pages.flat().map(({ id, agent, title, status, updatedAt }) => (
          <RowLink
            key={id}
            to="/chat/$agent"
            params={{ agent }}
            search={{ conversation: id }}
            label={title}
            detail={`${inWords(agent)} · ${formatFromNow(updatedAt)}`}
            end={
              status === 'paused' && (
                <Badge color="brass" flex="none">
                  {t('Needs approval')}
                </Badge>
              )
            }
          />
        ))}
      </RowList>
      {query.hasNextPage && (
        <Button variant="default" mx="auto" loading={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
          {t('Show older')}
        </Button>
      )}
    </>
  );
}
