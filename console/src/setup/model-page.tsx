import { Button, Group, NativeSelect, SimpleGrid, TextInput } from '@mantine/core';
import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, json, type ReplyOf } from '../api/client.ts';
import { t } from '../i18n/i18n.ts';
import { duration } from '../ui/measures.ts';
import { Page } from '../ui/page.tsx';
import { Panel } from '../ui/panel.tsx';
import { Failure, Loaded, Notice, ProblemNotice } from '../ui/states.tsx';

type Saved = ReplyOf<'getModel'>['saved'];
type Form = Record<'provider' | 'name' | 'url' | 'key' | 'contextTokens' | 'input' | 'output', string>;
type Settings = Omit<NonNullable<Saved>, 'hasKey'> & { key?: string | undefined };

const PROVIDERS: Record<string, { label: string; name: string; url: string }> = {
  anthropic: { label: 'Anthropic', name: 'claude-sonnet-4-6', url: 'https://api.anthropic.com/v1' },
  openai: { label: 'OpenAI', name: 'gpt-5', url: 'https://api.openai.com/v1' },
  compatible: { label: t('Another server, compatible with OpenAI'), name: '', url: 'https://…/v1' },
};

const testModel = (settings?: Settings): Promise<ReplyOf<'testModel'>> =>
  json(api.model.test.$post({ json: { settings } }));

export function ModelPage(): ReactNode {
  const query = useQuery({ queryKey: ['model'], queryFn: () => json(api.model.$get()), gcTime: 0 });
  return (
    <Page title={t('Model')} lead={t('Chat and the generator use it, unless an agent names its own.')} width="narrow">
      <Loaded query={query}>
        {({ fromEnvironment, saved, unreadable }) =>
          fromEnvironment ? (
            <Fixed model={fromEnvironment} />
          ) : (
            <>
              {unreadable && <ProblemNotice problem={unreadable} />}
              <ModelForm saved={saved} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Fixed({ model }: { model: string }): ReactNode {
  const test = useMutation({ mutationFn: testModel });
  return (
    <Panel title={model} lead={t('Whoever runs Reins set this with REINS_MODEL, so it cannot be changed here.')}>
      <Button variant="default" mr="auto" loading={test.isPending} onClick={() => test.mutate(undefined)}>
        {t('Test')}
      </Button>
      <Failure error={test.error} />
      {test.data && <TestResult {...test.data} />}
    </Panel>
  );
}

function TestResult({ ms, problem }: ReplyOf<'testModel'>): ReactNode {
  if (problem) return <ProblemNotice problem={problem} />;
  return <Notice title={t('The model answered in {{time}}.', { time: duration(ms) })} />;
}

function toForm(saved: Saved): Form {
  const [provider = '', ...name] = (saved?.model ?? 'anthropic:').split(':');
  const [contextTokens = '', input = '', output = ''] = [
    saved?.contextTokens,
    saved?.price?.input,
    saved?.price?.output,
  ].map((value) => value?.toString());
  return { provider, name: name.join(':'), url: saved?.url ?? '', key: '', contextTokens, input, output };
}

function toSettings({ provider, name, url, key, contextTokens, input, output }: Form, keepsKey: boolean): Settings {
  return {
    model: `${provider}:${name}`,
    url: url || undefined,
    key: key === '' && keepsKey ? undefined : key,
    contextTokens: contextTokens ? Number(contextTokens) : undefined,
    price: input && output ? { input: Number(input), output: Number(output) } : undefined,
  };
}

function ModelForm({ saved }: { saved: Saved }): ReactNode {
  const client = useQueryClient();
  const [form, setForm] = useState(toForm(saved));
  const before = toForm(saved);
  const keepsKey = Boolean(saved?.hasKey) && form.provider === before.provider && form.url === before.url;
  const settings = toSettings(form, keepsKey);
  const test = useMutation({ mutationFn: testModel });
  const store = useMutation({
    mutationFn: (change: Settings | undefined) => json(change ? api.model.$put({ json: change }) : api.model.$delete()),
    async onSuccess(reply) {
      await client.invalidateQueries();
      setForm(toForm(reply.saved));
    },
  });
  const bound = (key: keyof Form): object => ({
    value: form[key],
    onChange({ target }: { target: { value: string } }) {
      for (const mutation of [test, store]) mutation.reset();
      setForm({ ...form, [key]: target.value.trim() });
    },
  });
  const price = { type: 'number', min: 0, step: 'any', required: Boolean(form.input || form.output) };
  const usual = PROVIDERS[form.provider];
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        store.mutate(settings);
      }}
    >
      <Panel
        title={t('Default model')}
        lead={t('The key is stored encrypted, never shown again, and sent only to the address that you enter it with.')}
      >
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          <NativeSelect
            label={t('Provider')}
            data={Object.entries(PROVIDERS).map(([value, { label }]) => ({ value, label }))}
            {...bound('provider')}
          />
          <TextInput required label={t('Model name')} placeholder={usual?.name} {...bound('name')} />
          <TextInput
            type="url"
            required={form.provider === 'compatible'}
            label={t('Address')}
            placeholder={usual?.url}
            {...bound('url')}
          />
          <TextInput
            type="password"
            autoComplete="new-password"
            label={t('API key')}
            placeholder={keepsKey ? t('Saved. Leave blank to keep it.') : ''}
            {...bound('key')}
          />
        </SimpleGrid>
        <SimpleGrid cols={{ base: 1, xs: 3 }}>
          <TextInput
            type="number"
            min={1000}
            label={t('Context, in tokens')}
            placeholder={t('Optional')}
            {...bound('contextTokens')}
          />
          <TextInput
            {...price}
            label={t('US$ per million tokens in')}
            placeholder={t('Optional')}
            {...bound('input')}
          />
          <TextInput
            {...price}
            label={t('US$ per million tokens out')}
            placeholder={t('Optional')}
            {...bound('output')}
          />
        </SimpleGrid>
        <Failure error={store.error ?? test.error} />
        {test.data && <TestResult {...test.data} />}
        {store.data?.saved && (
          <Notice title={t('Saved. New messages go to {{model}}.', { model: store.data.saved.model })} />
        )}
        <Group gap="xs">
          <Button type="submit" loading={store.isPending}>
            {t('Save')}
          </Button>
          <Button
            variant="default"
            disabled={!form.name}
            loading={test.isPending}
            onClick={() => test.mutate(settings)}
          >
            {t('Test')}
          </Button>
          {saved && (
            <Button
              variant="default"
              c="var(--danger)"
              ml="auto"
              onClick={() => confirm(t('Forget this model and its key?')) && store.mutate(undefined)}
            >
              {t('Forget it')}
            </Button>
          )}
        </Group>
      </Panel>
    </form>
  );
}
