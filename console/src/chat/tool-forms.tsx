import { Button, Card, Stack, Text, Title, UnstyledButton } from '@mantine/core';
import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { PenLine, Search, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { callableToolsQuery, type OfferedTool } from '../api/agents.ts';
import type { Call } from '../api/calls.ts';
import { api, json } from '../api/client.ts';
import { CallCard } from '../card/call-card.tsx';
import { t } from '../i18n/i18n.ts';
import { inWords } from '../ui/names.ts';
import { SchemaForm } from '../ui/schema-form.tsx';
import { Empty, Failure, Loaded } from '../ui/states.tsx';
import classes from './chat.module.css';
import type { Subject } from './use-conversation.ts';

const CATEGORIES = [
  { category: 'read', heading: t('Look up'), Icon: Search },
  { category: 'action', heading: t('Change'), Icon: PenLine },
];

/** The agent's tools, run by hand. They pass through the gate as a model's calls would. */
export function ToolForms({ subject: { agent, recordId }, order }: { subject: Subject; order: string[] }): ReactNode {
  const client = useQueryClient();
  const query = useQuery({
    ...callableToolsQuery(agent, recordId),
    select: (tools) => tools.toSorted((a, b) => order.indexOf(a.name) - order.indexOf(b.name)),
  });
  const [chosen, setChosen] = useState<string>();
  // Results stay while the person moves between tools, since one tool's ids are the next one's input.
  const [calls, setCalls] = useState<Call[]>([]);
  const keep = (call: Call): void =>
    setCalls((earlier) => (earlier.some(({ id }) => id === call.id) ? earlier : [call, ...earlier]));
  const run = useMutation({
    mutationFn: (asked: { tool: string; args: object }) =>
      json(api.agents[':agent'].calls.$post({ param: { agent }, json: { ...asked, recordId } })),
    onSuccess(call) {
      keep(call);
      void client.invalidateQueries({ queryKey: ['calls'] });
    },
  });
  return (
    <Loaded query={query}>
      {(tools) => {
        const tool =
          tools.find(({ name }) => name === chosen) ?? tools.find(({ category }) => category === 'read') ?? tools[0];
        if (!tool) return <Empty icon={Wrench} title={t('This agent has no tools for you here')} />;
        return (
          <div className={classes.workbench}>
            <nav aria-label={t('Tools')}>
              {CATEGORIES.map(({ category, heading, Icon }) => (
                <div key={category} className={classes.shelf}>
                  <Text size="xs" c="dimmed" w="100%" px={10}>
                    {heading}
                  </Text>
                  {tools
                    .filter((each) => each.category === category)
                    .map(({ name }) => (
                      <UnstyledButton
                        key={name}
                        className={classes.choice}
                        aria-current={name === tool.name}
                        onClick={() => setChosen(name)}
                      >
                        <Icon size={14} />
                        {inWords(name)}
                      </UnstyledButton>
                    ))}
                </div>
              ))}
            </nav>
            <Stack gap="lg" miw={0}>
              <ToolForm
                key={tool.name}
                tool={tool}
                busy={run.isPending}
                onSubmit={(args) => run.mutate({ tool: tool.name, args })}
              />
              <Failure error={run.error} />
              <Stack gap="lg" aria-live="polite">
                {calls.map((call) => (
                  <div key={call.id}>
                    <Text size="xs" c="dimmed" mb={6}>
                      {inWords(call.tool)}
                    </Text>
                    <CallCard call={call} onChange={keep} />
                    {call.text.includes(`cursor "${call.id}"`) && (
                      <Button
                        variant="default"
                        size="xs"
                        mt="xs"
                        onClick={() =>
                          run.mutate({ tool: call.tool, args: { ...(call.args as object), cursor: call.id } })
                        }
                      >
                        {t('Next rows')}
                      </Button>
                    )}
                  </div>
                ))}
              </Stack>
            </Stack>
          </div>
        );
      }}
    </Loaded>
  );
}

function ToolForm({
  tool,
  busy,
  onSubmit,
}: {
  tool: OfferedTool;
  busy: boolean;
  onSubmit(args: object): void;
}): ReactNode {
  return (
    <Card>
      <Stack>
        <div>
          <Title order={2}>{inWords(tool.name)}</Title>
          <Text size="sm" c="dimmed">
            {tool.description}
          </Text>
        </div>
        <SchemaForm
          schema={tool.inputSchema}
          submitLabel={tool.category === 'read' ? t('Run') : t('Review the change')}
          busy={busy}
          onSubmit={onSubmit}
        />
      </Stack>
    </Card>
  );
}
