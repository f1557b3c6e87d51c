import type { ReactNode } from 'react';
import type { Call } from '../api/calls.ts';
import { formatFromNow } from '../i18n/format.ts';
import { inWords } from '../ui/names.ts';
import { RowLink, RowList } from '../ui/rows.tsx';
import { StatusBadge } from './status.tsx';
import { say } from './words.ts';

export function CallList({ title, calls }: { title: string; calls: Call[] | undefined }): ReactNode {
  return (
    <RowList title={title}>
      {calls?.map(({ id, card, tool, agent, status, updatedAt }) => (
        <RowLink
          key={id}
          to="/approvals/$id"
          params={{ id }}
          label={card ? say(card.title) : tool}
          detail={`${inWords(agent)} · ${formatFromNow(updatedAt)}`}
          end={<StatusBadge status={status} />}
        />
      ))}
    </RowList>
  );
}
