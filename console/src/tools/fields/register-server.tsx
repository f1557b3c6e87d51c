import { Button, Modal, SimpleGrid, Stack, TextInput } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, json } from '../../api/client.ts';
import { t } from '../../i18n/i18n.ts';
import { Failure, Notice } from '../../ui/states.tsx';
import { refreshDefinitions } from '../queries.ts';
import { More } from '../steps/step.tsx';

interface RegisterProps {
  taken: string[];
  onRegistered(name: string): void;
}

export function RegisterServer({ taken, onRegistered }: RegisterProps): ReactNode {
  const [opened, { open, close }] = useDisclosure();
  const done = (name: string): void => {
    close();
    onRegistered(name);
  };
  return (
    <>
      <Button variant="default" onClick={open}>
        {t('Register a server')}
      </Button>
      <Modal
        opened={opened}
        onClose={close}
        title={t('Register a server')}
        size="lg"
        closeButtonProps={{ 'aria-label': t('Close') }}
      >
        <Registration taken={taken} onRegistered={done} />
      </Modal>
    </>
  );
}

function Registration({ taken, onRegistered }: RegisterProps): ReactNode {
  const [name, setName] = useState('');
  const register = useMutation({
    mutationFn(entered: FormData) {
      const [url = '', header = '', value, id, secret] = ['url', 'header', 'value', 'id', 'secret'].map((key) =>
        String(entered.get(key) ?? '').trim(),
      );
      const secrets = {
        ...(value && { headers: { [header]: value } }),
        ...(id && { client: { id, secret: secret || undefined } }),
      };
      return json(api.servers.$post({ json: { name, url, ...secrets } }));
    },
    async onSuccess() {
      onRegistered(name);
      await refreshDefinitions();
    },
    gcTime: 0,
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        register.mutate(new FormData(event.currentTarget));
      }}
    >
      <Stack>
        <TextInput
          label={t('Name')}
          placeholder="billing"
          required
          data-autofocus
          value={name}
          onChange={(event) => setName(event.target.value.trim())}
        />
        {taken.includes(name) && (
          <Notice tone="warning">{t('This replaces the server of that name, and its secrets.')}</Notice>
        )}
        <TextInput label={t('Address')} name="url" type="url" placeholder="https://billing.example.com/mcp" required />
        <More title={t('Credentials, stored encrypted')}>
          <SimpleGrid cols={{ base: 1, xs: 2 }}>
            <TextInput label={t('Header')} name="header" defaultValue="Authorization" />
            <TextInput label={t('Its value')} name="value" type="password" autoComplete="off" />
            <TextInput label={t('OAuth client id')} name="id" />
            <TextInput label={t('OAuth client secret')} name="secret" type="password" autoComplete="off" />
          </SimpleGrid>
        </More>
        <Failure error={register.error} />
        <Button type="submit" ml="auto" loading={register.isPending}>
          {t('Register')}
        </Button>
      </Stack>
    </form>
  );
}
