import { Box, Button, Code, CopyButton, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { t } from '../i18n/i18n.ts';
import { Literal } from './record-text.tsx';

/** Text as it is, or any other value as JSON. */
export function CodeBlock({ value }: { value: unknown }): ReactNode {
  return (
    <Code block tabIndex={0} mah={420} bg="var(--well)" p="sm" style={{ overflow: 'auto', overflowWrap: 'anywhere' }}>
      <Literal>{typeof value === 'string' ? value : JSON.stringify(value, null, 2)}</Literal>
    </Code>
  );
}

export function Copy({ text }: { text: string }): ReactNode {
  return (
    <CopyButton value={text}>
      {({ copied, copy }) => (
        <Button variant="default" flex="none" onClick={copy}>
          {copied ? t('Copied') : t('Copy')}
        </Button>
      )}
    </CopyButton>
  );
}

export function Copyable({ text }: { text: string }): ReactNode {
  return (
    <Group gap="xs" wrap="nowrap">
      <Box flex={1} miw={0}>
        <CodeBlock value={text} />
      </Box>
      <Copy text={text} />
    </Group>
  );
}
