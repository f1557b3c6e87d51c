import { Badge, Button, Group, Loader, Stack, Text } from '@mantine/core';
import { type UseMutationResult, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, json, type ReplyOf } from '../api/client.ts';
import { t } from '../i18n/i18n.ts';
import { Failure, ProblemNotice } from '../ui/states.tsx';
import { deploysQuery } from './queries.ts';

type DeployState = ReplyOf<'listDeploys'>[number]['state'];

const ABSENT = t('The tool works all the same. Only its copy in the org is missing.');
const STATES: Record<DeployState, { label: string; color: string; means: string }> = {
  'not-deployed': { label: t('Not in the org'), color: 'gray', means: ABSENT },
  replaced: { label: t('Not in the org'), color: 'gray', means: ABSENT },
  deploying: {
    label: t('Deploying'),
    color: 'blue',
    means: t('Salesforce is working on it. You can leave this page.'),
  },
  'in-org': { label: t('Live in the org'), color: 'pine', means: t('The org holds it as a custom metadata record.') },
  failed: { label: t('Deploy failed'), color: 'red', means: ABSENT },
  'not-permitted': { label: t('Deploy not permitted'), color: 'brass', means: ABSENT },
};

export function DeployBadge({ state }: { state: DeployState }): ReactNode {
  const { label, color } = STATES[state];
  return (
    <Badge color={color} flex="none" leftSection={state === 'deploying' && <Loader size={10} color={color} />}>
      {label}
    </Badge>
  );
}

export function isMissing({ state }: { state: DeployState }): boolean {
  return state !== 'in-org' && state !== 'deploying';
}

/** Starts a deploy of these tools, or of all that are not in the org. */
export function useDeploy(): UseMutationResult<unknown, Error, string[] | undefined> {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (tools) => json(api.deploys.$post({ json: { tools } })),
    onSuccess: () => client.invalidateQueries(deploysQuery),
  });
}

/** Follows a tool's newest version into the org. */
export function DeployProgress({ tool }: { tool: string }): ReactNode {
  const { data, error } = useQuery(deploysQuery);
  const deploy = useDeploy();
  const status = data?.find((each) => each.tool === tool);
  if (!status) return <Failure error={error} />;
  return (
    <Stack gap="xs">
      <Group gap="xs">
        <Group gap="xs" flex="1 1 16rem" role="status">
          <DeployBadge state={status.state} />
          <Text size="sm" c="dimmed">
            {STATES[status.state].means}
          </Text>
        </Group>
        {isMissing(status) && (
          <Button variant="default" size="xs" loading={deploy.isPending} onClick={() => deploy.mutate([tool])}>
            {status.problem ? t('Retry the deploy') : t('Deploy')}
          </Button>
        )}
      </Group>
      {status.problem && <ProblemNotice problem={status.problem} />}
      <Failure error={deploy.error} />
    </Stack>
  );
}
