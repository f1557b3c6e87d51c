import { Badge, Button, Group, SegmentedControl, Text, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { Plus, Search, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, json } from '../api/client.ts';
import { plural, t } from '../i18n/i18n.ts';
import { ButtonLink } from '../ui/links.tsx';
import { Page } from '../ui/page.tsx';
import rows from '../ui/rows.module.css';
import { Empty, Failure, Loaded } from '../ui/states.tsx';
import { DeployBadge, isMissing, useDeploy } from './deploy.tsx';
import type { ToolForm } from './form.ts';
import { BUILT_IN, CATEGORIES, lookOf, optionsOf } from './kinds.ts';
import { agentsWith, deploysQuery, savedQuery, toolsQuery, type Version } from './queries.ts';
import classes from './tools.module.css';

const SHELVES = { own: t('Yours'), builtIn: t('Built-in'), retired: t('Retired') };
const PAGE = 100;

type Listed = Pick<ToolForm, 'kind' | 'description' | 'category'> & { name: string };

export function ListPage(): ReactNode {
  const tools = useQuery(toolsQuery);
  const saved = useQuery(savedQuery).data ?? [];
  const missing = useQuery(deploysQuery).data?.filter(isMissing).length ?? 0;
  const deploy = useDeploy();
  const [shelf, setShelf] = useState('own');
  const [search, setSearch] = useState('');
  const retired = saved.flatMap(({ name, retired, definition }) =>
    retired && 'tool' in definition ? { name, ...definition } : [],
  );
  const matches = ({ name, kind, description }: Listed): boolean =>
    `${name} ${lookOf(kind).label} ${description}`.toLowerCase().includes(search.trim().toLowerCase());
  const actions = (
    <>
      <ButtonLink to="/tools/bundle" variant="default">
        {t('Export or import')}
      </ButtonLink>
      <ButtonLink to="/tools/new" leftSection={<Plus size={16} />}>
        {t('New tool')}
      </ButtonLink>
    </>
  );
  return (
    <Page
      title={t('Tools')}
      lead={t('Each tool does one narrow thing. An agent has only those that you assign to it.')}
      actions={actions}
    >
      <Group gap="sm">
        <SegmentedControl aria-label={t('Tools')} data={optionsOf(SHELVES)} value={shelf} onChange={setShelf} />
        <TextInput
          type="search"
          aria-label={t('Search')}
          placeholder={t('Search')}
          leftSection={<Search size={15} />}
          flex="1 1 12rem"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
        {missing > 0 && (
          <Button variant="light" loading={deploy.isPending} onClick={() => deploy.mutate(undefined)}>
            {plural(missing, 'Deploy {{count}} tool', 'Deploy {{count}} tools')}
          </Button>
        )}
      </Group>
      <Failure error={deploy.error} />
      <Loaded query={tools}>
        {(live) => {
          const shelved: Listed[] =
            shelf === 'retired' ? retired : live.filter(({ kind }) => (kind === BUILT_IN) === (shelf === 'builtIn'));
          const shown = shelved.filter(matches).sort((a, b) => a.name.localeCompare(b.name));
          if (shown.length > 0) return <Rows tools={shown} saved={saved} />;
          return (
            <Empty icon={Wrench} title={t('No tools here')}>
              {shelf === 'own' && !search && t('Build your first from a query, a class or a sample file.')}
            </Empty>
          );
        }}
      </Loaded>
    </Page>
  );
}

function Rows({ tools, saved }: { tools: Listed[]; saved: Version[] }): ReactNode {
  const [length, setLength] = useState(PAGE);
  const deploys = useQuery(deploysQuery).data;
  const drafts = useDrafts(saved);
  return (
    <>
      <div className={rows.list}>
        {tools.slice(0, length).map(({ name, kind, description, category }) => {
          const { Icon, label } = lookOf(kind);
          const [agents, status] = [agentsWith(saved, name), deploys?.find(({ tool }) => tool === name)];
          return (
            <Link key={name} to="/tools/edit/$name" params={{ name }} className={`${rows.row} ${classes.toolRow}`}>
              <span className={classes.emblem}>
                <Icon size={18} />
              </span>
              <div>
                <Text size="sm" fw={600} truncate>
                  {name}
                </Text>
                <Text size="sm" c="dimmed" truncate>
                  {description}
                </Text>
                <Text size="xs" c="dimmed" truncate>
                  {label} ·{' '}
                  {agents.length > 0 ? t('Assigned to {{agents}}', { agents: agents.join(', ') }) : t('Not assigned')}
                </Text>
              </div>
              <Group gap={6}>
                {drafts.includes(`tool ${name}`) && <Badge color="brass">{t('Draft')}</Badge>}
                {category && <Badge color={category === 'read' ? 'blue' : 'brass'}>{CATEGORIES[category]}</Badge>}
                {status && <DeployBadge state={status.state} />}
              </Group>
            </Link>
          );
        })}
      </div>
      {tools.length > length && (
        <Button variant="default" mx="auto" onClick={() => setLength(length + PAGE)}>
          {t('Show more')}
        </Button>
      )}
    </>
  );
}

/** The labels of tools whose class, Flow or template is not in the org. */
function useDrafts(saved: Version[]): (string | undefined)[] {
  const definitions = saved
    .filter(({ retired, definition }) => !retired && ['class', 'flow', 'template'].some((key) => key in definition))
    .map(({ definition }) => ({ ...definition }));
  const { data } = useQuery({
    queryKey: ['builder', 'drafts', definitions],
    queryFn: () => json(api.definitions.diff.$post({ json: { definitions } })),
    enabled: definitions.length > 0,
    staleTime: 60_000,
  });
  return data?.drafts.map(({ definition }) => definition) ?? [];
}
