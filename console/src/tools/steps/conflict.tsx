import { Button, Group } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, json } from '../../api/client.ts';
import { formatFromNow } from '../../i18n/format.ts';
import { t } from '../../i18n/i18n.ts';
import { Notice } from '../../ui/states.tsx';
import { DefinitionDiff } from '../definition-diff.tsx';
import type { Version } from '../queries.ts';
import type { Editing } from '../use-form.ts';
import { Part } from './step.tsx';

interface ConflictProps {
  editing: Editing;
  newest: Version;
  busy: boolean;
  onOverwrite(): void;
}

/** Someone saved while this edit was under way. Nothing is overwritten until the admin has seen what. */
export function Conflict({ editing, newest, busy, onOverwrite }: ConflictProps): ReactNode {
  const { version, savedBy: id, savedAt, retired, definition } = newest;
  const who = useQuery({
    queryKey: ['org', 'user', id],
    queryFn: () => json(api.records[':id'].$get({ param: { id } })),
  });
  const facts = { version, who: who.data?.name ?? id, when: formatFromNow(savedAt), base: editing.base };
  return (
    <>
      <Notice tone="danger" title={t('Someone else changed this tool')}>
        {t(
          '{{who}} saved version {{version}} {{when}}. Your changes began from version {{base}}, and are not saved.',
          facts,
        )}
      </Notice>
      <Part title={t('What saving yours would change')} lead={t('Lines marked − are theirs, and would be replaced.')}>
        <DefinitionDiff before={retired ? undefined : definition} after={editing.form} />
      </Part>
      <Group gap="sm">
        <Button variant="default" onClick={editing.discard}>
          {t('Keep theirs, discard mine')}
        </Button>
        <Button color="red" loading={busy} onClick={onOverwrite}>
          {t('Save mine over theirs')}
        </Button>
      </Group>
    </>
  );
}
