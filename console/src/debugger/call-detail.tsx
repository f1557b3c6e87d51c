import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Call } from '../api/calls.ts';
import { useUsers } from '../api/users.ts';
import { CardView } from '../card/card-view.tsx';
import { say } from '../card/words.ts';
import { t } from '../i18n/i18n.ts';
import { CodeBlock } from '../ui/code-block.tsx';
import { duration } from '../ui/measures.ts';
import { Literal } from '../ui/record-text.tsx';
import { Fold } from './fold.tsx';

/** `told` is what the model read at the time, where the call has moved on since. */
export function CallDetail({
  call,
  told = call.text,
  open = false,
}: {
  call: Call;
  told?: string;
  open?: boolean;
}): ReactNode {
  const { nameOf } = useUsers();
  const requests = call.orgRequests.map(
    ({ method, path, status, ms }) => `${status}  ${duration(ms)}  ${method} ${readable(path)}`,
  );
  return (
    <>
      <Text size="sm" mb={4}>
        {decisionOf(call, nameOf)} {call.error && <Literal>{`${call.error.message} (${call.error.code})`}</Literal>}
      </Text>
      <Fold label={t('Input')} open={open}>
        <CodeBlock value={call.args} />
      </Fold>
      <Fold label={t('Result, as the model read it')} open={open}>
        <CodeBlock value={told} />
      </Fold>
      {call.card && (
        <Fold label={t('Card')}>
          <CardView card={call.card} />
        </Fold>
      )}
      {requests.length > 0 && (
        <Fold label={t('Requests to the org: {{count}}', { count: requests.length })} open={open}>
          <CodeBlock value={requests.join('\n')} />
        </Fold>
      )}
    </>
  );
}

/** With its query, such as the SOQL, decoded. */
function readable(address: string): string {
  const [path, query] = address.split('?');
  return [path, ...[...new URLSearchParams(query)].map(([name, value]) => `  ${name} = ${value}`)].join('\n');
}

function decisionOf({ status, card, decidedBy }: Call, nameOf: (id: string) => string): string {
  if (status === 'refused') return t('Refused before it ran.');
  if (!card) return t('Allowed without approval.');
  const automatic = card.notes.find(({ template }) => template === 'Approved automatically: {{rule}}');
  if (automatic) return say(automatic);
  if (status === 'denied') return t('Denied by {{name}}.', { name: nameOf(decidedBy ?? '') });
  return decidedBy ? t('Approved by {{name}}.', { name: nameOf(decidedBy) }) : t('Held for approval.');
}
