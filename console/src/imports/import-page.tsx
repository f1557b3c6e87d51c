import { Button, Card, Group, Radio, Stack, Text, TextInput } from '@mantine/core';
import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { FileUp } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { callableToolsQuery, myAgentsQuery, type OfferedTool } from '../api/agents.ts';
import { recentActionsQuery } from '../api/calls.ts';
import { api, json } from '../api/client.ts';
import { uploadFile } from '../api/files.ts';
import { CallList } from '../card/call-list.tsx';
import { StoredCall } from '../card/stored-call.tsx';
import { t } from '../i18n/i18n.ts';
import { FileDrop } from '../ui/file-drop.tsx';
import { ButtonLink } from '../ui/links.tsx';
import { inWords } from '../ui/names.ts';
import { Page } from '../ui/page.tsx';
import { Empty, Failure, Loaded, ProblemNotice } from '../ui/states.tsx';

type Importer = OfferedTool & { agent: string };

export function ImportPage(): ReactNode {
  const { call } = useSearch({ from: '/import' });
  const navigate = useNavigate();
  const client = useQueryClient();
  const recent = useQuery(recentActionsQuery);
  const importers = useQuery({
    queryKey: ['importers'],
    async queryFn(): Promise<Importer[]> {
      const agents = await client.fetchQuery(myAgentsQuery);
      const lists = agents.map(async ({ name: agent }) =>
        (await client.fetchQuery(callableToolsQuery(agent))).map((tool) => ({ ...tool, agent })),
      );
      return (await Promise.all(lists)).flat().filter(({ kind }) => kind === 'file-mapping');
    },
  });
  const show = (id: string): void => void navigate({ to: '/import', search: { call: id } });
  return (
    <Page
      title={t('Import')}
      lead={t('Bring a CSV or Excel file into Salesforce. A dry run shows what would happen to each row first.')}
      actions={
        call && (
          <ButtonLink to="/import" variant="default">
            {t('New import')}
          </ButtonLink>
        )
      }
      width="narrow"
    >
      {call ? (
        <StoredCall id={call} onNew={show} />
      ) : (
        <Loaded query={importers}>
          {(tools) =>
            tools.length > 0 ? (
              <ImportForm tools={tools} onPlanned={show} />
            ) : (
              <Empty icon={FileUp} title={t('You have no import tool yet')}>
                {t('An admin builds a File Mapping tool, and assigns it to an agent that you may use.')}
              </Empty>
            )
          }
        </Loaded>
      )}
      <CallList
        title={t('Recent imports')}
        calls={recent.data?.filter(({ id, card }) => card?.isImport && id !== call)}
      />
    </Page>
  );
}

function ImportForm({ tools, onPlanned }: { tools: Importer[]; onPlanned(id: string): void }): ReactNode {
  const client = useQueryClient();
  const keyOf = ({ agent, name }: Importer): string => `${agent}/${name}`;
  const [chosen, setChosen] = useState<string>();
  const [file, setFile] = useState<File>();
  const [sheet, setSheet] = useState('');
  const tool = tools.find((each) => keyOf(each) === chosen) ?? (tools[0] as Importer);
  const isWorkbook = /\.xls[xm]$/i.test(file?.name ?? '');
  const dryRun = useMutation({
    async mutationFn(given: File) {
      const args = { file: (await uploadFile(given)).handle, sheet: (isWorkbook && sheet) || undefined };
      return json(api.agents[':agent'].calls.$post({ param: { agent: tool.agent }, json: { tool: tool.name, args } }));
    },
    onSuccess({ id, error }) {
      void client.invalidateQueries({ queryKey: ['calls'] });
      if (!error) onPlanned(id);
    },
  });
  return (
    <Card>
      <Stack gap="lg">
        <Radio.Group label={t('What does the file hold?')} value={keyOf(tool)} onChange={setChosen}>
          <Stack mt="sm">
            {tools.map((each) => (
              <Radio
                key={keyOf(each)}
                value={keyOf(each)}
                label={`${inWords(each.name)} · ${inWords(each.agent)}`}
                description={each.description}
              />
            ))}
          </Stack>
        </Radio.Group>
        <FileDrop file={file} onChange={setFile} />
        {isWorkbook && (
          <TextInput label={t('Sheet (optional)')} value={sheet} onChange={(event) => setSheet(event.target.value)} />
        )}
        <Failure error={dryRun.error} />
        {dryRun.data?.error && <ProblemNotice problem={dryRun.data.error} />}
        <Group>
          <Button disabled={!file} loading={dryRun.isPending} onClick={() => file && dryRun.mutate(file)}>
            {t('Start the dry run')}
          </Button>
          <Text size="xs" c="dimmed">
            {t('Nothing is sent until you approve.')}
          </Text>
        </Group>
      </Stack>
    </Card>
  );
}
