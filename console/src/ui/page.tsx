import { Box, Group, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import type { ReactNode } from 'react';

const WIDTHS = { narrow: '52rem', normal: '70rem', wide: '100rem' };

interface PageProps {
  title: string;
  /** One sentence on what the page is for. */
  lead?: ReactNode;
  /** Above the title: the way back. */
  back?: ReactNode;
  actions?: ReactNode;
  width?: keyof typeof WIDTHS;
  children: ReactNode;
}

/** The frame of a page: its one `h1`, the tab's title, and the margins. */
export function Page({ title, lead, back, actions, width = 'normal', children }: PageProps): ReactNode {
  useDocumentTitle(`${title} · Reins`);
  return (
    <Box w="100%" maw={WIDTHS[width]} mx="auto" px={{ base: 16, sm: 40 }} py={{ base: 20, sm: 40 }}>
      {back && <Box mb="xs">{back}</Box>}
      <Group justify="space-between" align="flex-start" mb={28}>
        <Stack gap={6} flex="1 1 16rem" miw={0}>
          <Title order={1} style={{ overflowWrap: 'anywhere' }}>
            {title}
          </Title>
          {lead && (
            <Text component="div" c="dimmed" maw="44rem">
              {lead}
            </Text>
          )}
        </Stack>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      <Stack gap="lg">{children}</Stack>
    </Box>
  );
}
