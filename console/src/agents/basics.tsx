import { Group, Radio, SimpleGrid, Switch, Textarea, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useMe } from '../api/session.ts';
import { t } from '../i18n/i18n.ts';
import { Copyable } from '../ui/code-block.tsx';
import { Panel } from '../ui/panel.tsx';
import type { Agent, Editing } from './draft.ts';
import { Names } from './inputs.tsx';

export const AUDIENCES = { admins: t('Admins only'), chosen: t('Chosen people'), everyone: t('Everyone') };
const LISTS = [
  ['permissionSets', t('Permission sets')],
  ['groups', t('Public groups')],
  ['users', t('Usernames')],
] as const;
const MERGE_FIELDS = '{{user.name}}, {{record.Name}}, {{picklist.Case.Status}}';

export function audienceOf({ audience }: Agent): keyof typeof AUDIENCES {
  if (audience === undefined) return 'admins';
  return audience === 'everyone' ? audience : 'chosen';
}

export function Basics({ agent, change, errorAt }: Editing): ReactNode {
  const { url, model } = useMe();
  const { audience } = agent;
  return (
    <>
      <Panel title={t('Instructions')}>
        <Textarea
          label={t('Prompt')}
          description={t('It may hold merge fields, such as {{examples}}.', { examples: MERGE_FIELDS })}
          rows={9}
          resize="vertical"
          value={agent.prompt ?? ''}
          error={errorAt('prompt')}
          onChange={(event) => change({ prompt: event.target.value || undefined })}
        />
        <TextInput
          label={t('Model')}
          description={t('Blank is the default model.')}
          placeholder={model ?? 'anthropic:claude-sonnet-4-6'}
          maw="26rem"
          value={agent.model ?? ''}
          error={errorAt('model')}
          onChange={(event) => change({ model: event.target.value.trim() || undefined })}
        />
        <Switch
          label={t('It may email only the record that the user is looking at')}
          checked={agent.recipients === 'context'}
          onChange={(event) => change({ recipients: event.target.checked ? 'context' : undefined })}
        />
      </Panel>
      <Panel title={t('Audience')} lead={t('Each call runs as the person who asks, with their own permissions.')}>
        <Radio.Group
          aria-label={t('Audience')}
          value={audienceOf(agent)}
          onChange={(kind) =>
            change({ audience: { admins: undefined, chosen: {}, everyone: 'everyone' as const }[kind] })
          }
        >
          <Group gap="lg">
            {Object.entries(AUDIENCES).map(([value, label]) => (
              <Radio key={value} value={value} label={label} />
            ))}
          </Group>
        </Radio.Group>
        {typeof audience === 'object' && (
          <SimpleGrid cols={{ base: 1, sm: 3 }}>
            {LISTS.map(([key, label]) => (
              <Names
                key={key}
                label={label}
                value={audience[key]}
                error={errorAt(`audience.${key}`)}
                onChange={(names) => change({ audience: { ...audience, [key]: names } })}
              />
            ))}
          </SimpleGrid>
        )}
      </Panel>
      <Panel title={t('MCP address')} lead={t('Paste it into any MCP client. Each person signs in as themselves.')}>
        <Copyable text={`${url}/mcp/${agent.agent}`} />
      </Panel>
    </>
  );
}
