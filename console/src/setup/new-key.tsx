import { Button, NativeSelect, Stack, TextInput } from '@mantine/core';
import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { myAgentsQuery } from '../api/agents.ts';
import { api, json, type ReplyOf } from '../api/client.ts';
import { useMe } from '../api/session.ts';
import { t } from '../i18n/i18n.ts';
import { Copyable } from '../ui/code-block.tsx';
import { inWords } from '../ui/names.ts';
import { Failure, Notice } from '../ui/states.tsx';

type Scope = ReplyOf<'createKey'>['scopes'][number];

export const PURPOSES: Record<Scope, string> = {
  call: t('Call tools'),
  chat: t('Chat'),
  approve: t('Approve calls'),
  audit: t('Read the audit'),
  admin: t('Change definitions'),
};

export function NewKey(): ReactNode {
  const [client, { user }] = [useQueryClient(), useMe()];
  const { data: agents = [] } = useQuery(myAgentsQuery);
  const [form, setForm] = useState({ name: '', scope: 'call', agent: '', days: '90' });
  const forAgent = form.scope === 'call' || form.scope === 'chat';
  const create = useMutation({
    mutationFn: ({ name, scope, agent, days }: typeof form) =>
      json(
        api.keys.$post({
          json: { name, scopes: [scope as Scope], agent: (forAgent && agent) || undefined, days: Number(days) },
        }),
      ),
    onSuccess: () => client.invalidateQueries({ queryKey: ['keys'] }),
    gcTime: 0,
  });
  const bound = (key: keyof typeof form): object => ({
    value: form[key],
    onChange: ({ target }: { target: { value: string } }) => setForm({ ...form, [key]: target.value }),
  });
  if (create.data) {
    return (
      <Stack>
        <Notice tone="warning" title={t('Copy it now. It is not shown again.')} />
        <Copyable text={create.data.secret} />
      </Stack>
    );
  }
  const purposes = Object.entries(PURPOSES).filter(([scope]) => user.admin || scope !== 'admin');
  return (
    <Stack
      component="form"
      onSubmit={(event) => {
        event.preventDefault();
        create.mutate(form);
      }}
    >
      <TextInput data-autofocus required maxLength={100} label={t('Name')} {...bound('name')} />
      <NativeSelect
        label={t('What it may do')}
        data={purposes.map(([value, label]) => ({ value, label }))}
        {...bound('scope')}
      />
      {forAgent && (
        <NativeSelect
          label={t('Agent')}
          data={[
            { value: '', label: t('Any agent') },
            ...agents.map(({ name }) => ({ value: name, label: inWords(name) })),
          ]}
          {...bound('agent')}
        />
      )}
      <NativeSelect
        label={t('Valid for')}
        data={[7, 30, 90, 365].map((count) => ({ value: String(count), label: t('{{count}} days', { count }) }))}
        {...bound('days')}
      />
      <Failure error={create.error} />
      <Button type="submit" loading={create.isPending}>
        {t('Create')}
      </Button>
    </Stack>
  );
}
