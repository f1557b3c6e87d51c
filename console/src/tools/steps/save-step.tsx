import { Button, Divider, Group, Modal, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useLocation, useNavigate } from '@tanstack/react-router';
import { type ReactNode, useEffect } from 'react';
import { api, json } from '../../api/client.ts';
import { formatFromNow } from '../../i18n/format.ts';
import { t } from '../../i18n/i18n.ts';
import { ReplayButton } from '../../replay/replay-button.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { Failure } from '../../ui/states.tsx';
import { DeployProgress, useDeploy } from '../deploy.tsx';
import { Refusal } from '../findings.tsx';
import { BUILT_IN } from '../kinds.ts';
import { agentsWith, deploysQuery, refreshDefinitions, savedQuery, type Version } from '../queries.ts';
import type { Editing } from '../use-form.ts';
import type { Review } from '../use-review.ts';
import { Conflict } from './conflict.tsx';
import { goToStep, Step } from './step.tsx';

interface SaveProps {
  editing: Editing;
  newest: Version | undefined;
  review: Review;
}

export function SaveStep({ editing, newest, review }: SaveProps): ReactNode {
  const { form, base, dirty, discard, stored } = editing;
  const { tool: name = '' } = form;
  const navigate = useNavigate();
  // The form has its full height only once it is checked.
  const justCreated = useLocation().hash === 'save' && !review.check.isPending && !dirty;
  useEffect(() => void (justCreated && goToStep('save')), [justCreated]);
  const deploy = useDeploy();
  const save = useMutation({
    async mutationFn(baseVersion: number) {
      // After a conflict too, since that is how the other admin's version comes to be shown.
      const { changes } = await json(api.definitions.$post({ json: { definition: form, baseVersion } })).finally(
        refreshDefinitions,
      );
      deploy.mutate([name]);
      if (!newest) await navigate({ to: '/tools/edit/$name', params: { name }, hash: 'save', replace: true });
      stored(form, changes[0]?.version ?? baseVersion);
    },
  });
  const lacking = form.kind !== BUILT_IN && !(name && form.description && review.begun);
  const isOwnSave = save.isPending && save.variables === base;
  const rival = dirty && newest?.version !== base && !isOwnSave ? newest : undefined;
  const isDraft = Boolean(review.check.data?.drafts.length);
  return (
    <Step id="save" lead={t('Saving stores a version and deploys it to your org. It assigns the tool to nobody.')}>
      {rival ? (
        <Conflict
          editing={editing}
          newest={rival}
          busy={save.isPending}
          onOverwrite={() => save.mutate(rival.version)}
        />
      ) : (
        <Group gap="sm">
          {dirty && newest && <ReplayButton definition={form} disabled={lacking} />}
          <Button
            disabled={lacking || !(dirty || newest?.retired)}
            loading={save.isPending}
            onClick={() => save.mutate(base)}
          >
            {isDraft ? t('Save as a draft') : t('Save and deploy')}
          </Button>
          {dirty && newest && (
            <Button variant="default" onClick={discard}>
              {t('Discard changes')}
            </Button>
          )}
          <Text size="sm" c="dimmed" role="status">
            {lacking && t('It needs a name, a description and its details first.')}
            {newest &&
              !dirty &&
              t('Version {{version}}, saved {{when}}', {
                version: newest.version,
                when: formatFromNow(newest.savedAt),
              })}
          </Text>
        </Group>
      )}
      {(!newest || save.variables === newest.version) && <Refusal error={save.error} />}
      <Failure error={deploy.error} />
      {newest && !rival && <DeployProgress tool={name} />}
      {newest && !rival && !newest.retired && <Use newest={newest} canRetire={form.kind !== BUILT_IN} />}
    </Step>
  );
}

function Use({ newest, canRetire }: { newest: Version; canRetire: boolean }): ReactNode {
  const agents = agentsWith(useQuery(savedQuery).data ?? [], newest.name);
  return (
    <>
      <Divider />
      <Group gap="sm">
        <Text size="sm" flex="1 1 12rem">
          {agents.length > 0
            ? t('Assigned to {{agents}}', { agents: agents.join(', ') })
            : t('No agent has this tool yet.')}
        </Text>
        {canRetire && <Retire newest={newest} agents={agents} />}
        <ButtonLink to="/agents" search={{ assign: newest.name }} variant={agents.length > 0 ? 'default' : 'filled'}>
          {t('Assign to an agent')}
        </ButtonLink>
      </Group>
    </>
  );
}

function Retire({ newest: { name, version }, agents }: { newest: Version; agents: string[] }): ReactNode {
  const [opened, { open, close }] = useDisclosure();
  const { refetch } = useQuery(deploysQuery);
  const deploy = useDeploy();
  const retire = useMutation({
    async mutationFn() {
      await api.definitions[':type'][':name'].retire.$post({
        param: { type: 'tool', name },
        json: { baseVersion: version },
      });
      // A retired tool is listed only if the org has a copy, which must then say so.
      if ((await refetch()).data?.some(({ tool }) => tool === name)) deploy.mutate([name]);
    },
    onSettled: refreshDefinitions,
  });
  return (
    <>
      <Button variant="subtle" color="red" onClick={open}>
        {t('Retire')}
      </Button>
      <Modal
        opened={opened}
        onClose={close}
        title={t('Retire {{name}}?', { name })}
        closeButtonProps={{ 'aria-label': t('Close') }}
      >
        <Stack>
          <Text size="sm">
            {agents.length > 0
              ? t('First take it away from these agents: {{agents}}', { agents: agents.join(', ') })
              : t('It goes out of use. Its versions are kept, and you can bring it back.')}
          </Text>
          <Refusal error={retire.error} />
          <Group justify="flex-end">
            <Button variant="default" onClick={close}>
              {t('Cancel')}
            </Button>
            <Button color="red" disabled={agents.length > 0} loading={retire.isPending} onClick={() => retire.mutate()}>
              {t('Retire the tool')}
            </Button>
          </Group>
        </Stack>
      </Modal>
    </>
  );
}
