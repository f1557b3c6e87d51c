import { Badge, Button, Group, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, json, type ReplyOf } from '../api/client.ts';
import { useMe } from '../api/session.ts';
import { plural, t } from '../i18n/i18n.ts';
import { FileDrop } from '../ui/file-drop.tsx';
import { Page } from '../ui/page.tsx';
import { Panel } from '../ui/panel.tsx';
import { Failure, Loading, Notice } from '../ui/states.tsx';
import { BackLink } from './back-link.tsx';
import { DefinitionDiff } from './definition-diff.tsx';
import { download } from './download.ts';
import { Findings, Refusal } from './findings.tsx';
import { refreshDefinitions } from './queries.ts';

type Report = ReplyOf<'checkDefinitions'>;

export function BundlePage(): ReactNode {
  const exporting = useMutation({
    mutationFn: () => json(api.definitions.export.$get()),
    onSuccess: ({ sources }) => download('reins-bundle.yaml', sources.map(({ text }) => text).join('---\n')),
  });
  const exportButton = (
    <Button
      variant="default"
      leftSection={<Download size={16} />}
      loading={exporting.isPending}
      onClick={() => exporting.mutate()}
    >
      {t('Download the bundle')}
    </Button>
  );
  return (
    <Page
      title={t('Export or import')}
      lead={t('Carry tools and agents from a sandbox to production.')}
      back={<BackLink />}
      width="narrow"
    >
      <Panel
        title={t('Export')}
        lead={t('Every tool and agent in one file, without keys or records.')}
        end={exportButton}
      >
        <Failure error={exporting.error} />
      </Panel>
      <Import />
    </Page>
  );
}

function Import(): ReactNode {
  const { org } = useMe().user;
  const bundleOf = async (file: File): Promise<{ json: { sources: { path: string; text: string }[] } }> => ({
    json: { sources: [{ path: file.name, text: await file.text() }] },
  });
  const check = useMutation({
    mutationFn: async (file: File) => json(api.definitions.check.$post(await bundleOf(file))),
  });
  const { data: report, variables: file } = check;
  const apply = useMutation({
    /** Gives nothing when someone has saved since the comparison, which is then made again. */
    async mutationFn(chosen: File): Promise<Report | undefined> {
      const now = await check.mutateAsync(chosen);
      if (JSON.stringify(now.changes) !== JSON.stringify(report?.changes)) return undefined;
      return json(api.definitions.apply.$post(await bundleOf(chosen)));
    },
    onSuccess: refreshDefinitions,
  });
  const changes = report?.changes.filter(({ outcome }) => outcome !== 'unchanged') ?? [];
  const choose = (chosen?: File): void => {
    apply.reset();
    if (chosen) check.mutate(chosen);
  };
  return (
    <Panel
      title={t('Import')}
      lead={t('The bundle is checked against {{org}}, and you see each change before it is saved.', { org: org.name })}
    >
      <FileDrop file={file} onChange={choose} hint={t('A bundle, or any YAML file of definitions')} />
      <Failure error={check.error} />
      {check.isPending && <Loading />}
      {apply.data && (
        <Notice title={t('The bundle is imported')}>
          {t('Its tools work now. Deploy them from the list of tools.')}
        </Notice>
      )}
      {report && file && !apply.data && (
        <>
          {apply.isSuccess && (
            <Notice tone="warning">{t('Someone saved a change meanwhile. Look over the comparison again.')}</Notice>
          )}
          <Findings tone="danger" title={t('It does not fit this org')} findings={report.errors} named />
          <Findings tone="warning" title={t('These will be drafts')} findings={report.drafts} named />
          <Findings tone="warning" title={t('Worth a look')} findings={report.warnings} named />
          {changes.map(({ type, name, before, after }) => (
            <Stack key={`${type} ${name}`} gap={6}>
              <Group gap="xs">
                <Text size="sm" fw={600}>
                  {name}
                </Text>
                <Badge color="gray">{type === 'tool' ? t('Tool') : t('Agent')}</Badge>
                <Badge color={before ? 'brass' : 'pine'}>{before ? t('Changed') : t('New')}</Badge>
              </Group>
              <DefinitionDiff before={before} after={after} />
            </Stack>
          ))}
          <Refusal error={apply.error} />
          <Group>
            <Button
              disabled={report.errors.length > 0 || changes.length === 0}
              loading={apply.isPending}
              onClick={() => apply.mutate(file)}
            >
              {plural(changes.length, 'Import {{count}} change', 'Import {{count}} changes')}
            </Button>
            <Text size="sm" c="dimmed">
              {t('Already the same here: {{count}}', { count: report.changes.length - changes.length })}
            </Text>
          </Group>
        </>
      )}
    </Panel>
  );
}
