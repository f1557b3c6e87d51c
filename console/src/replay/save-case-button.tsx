import { Button, Group, Stack } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, json } from '../api/client.ts';
import { t } from '../i18n/i18n.ts';
import { CodeBlock, Copy } from '../ui/code-block.tsx';
import { Notice } from '../ui/states.tsx';
import { RequestDialog } from './request-dialog.tsx';

/** Shows the cases first, so that nobody downloads record text unawares. */
export function SaveCaseButton({ conversationId: id }: { conversationId: string }): ReactNode {
  const cases = useMutation({ mutationFn: () => json(api.conversations[':id'].cases.$get({ param: { id } })) });
  const yaml = cases.data?.yaml;
  return (
    <>
      <Button variant="default" onClick={() => cases.mutate()}>
        {t('Save as a test case')}
      </Button>
      <RequestDialog request={cases} size="xl" title={t('Save as a test case')}>
        {yaml && (
          <Stack>
            <Notice tone="warning" title={t('This holds real text from the conversation and its records')}>
              {t('Read it before you commit or share it. Put it in your tests folder, and run reins test.')}
            </Notice>
            <CodeBlock value={yaml} />
            <Group justify="flex-end" gap="xs">
              <Copy text={yaml} />
              <Button component="a" download={`${id}.yaml`} href={`data:application/yaml,${encodeURIComponent(yaml)}`}>
                {t('Download')}
              </Button>
            </Group>
          </Stack>
        )}
      </RequestDialog>
    </>
  );
}
