import { Box, Group, Paper, SimpleGrid, Stack, Text, Title } from '@mantine/core';
import { type ReactNode, useId } from 'react';

interface PanelProps {
  title: string;
  lead?: ReactNode;
  /** Beside the title. */
  end?: ReactNode;
  children?: ReactNode;
}

/** One titled part of a page. */
export function Panel({ title, lead, end, children }: PanelProps): ReactNode {
  const id = useId();
  return (
    <Paper component="section" aria-labelledby={id} withBorder p={{ base: 'md', sm: 'lg' }} miw={0}>
      <Stack>
        <Group justify="space-between" align="flex-start">
          <Box flex="1 1 14rem">
            <Title order={2} id={id}>
              {title}
            </Title>
            {lead && (
              <Text size="sm" c="dimmed" mt={4} maw="42rem">
                {lead}
              </Text>
            )}
          </Box>
          {end}
        </Group>
        {children}
      </Stack>
    </Paper>
  );
}

/** A row of headline figures. */
export function Figures({ figures }: { figures: [label: string, value: string][] }): ReactNode {
  return (
    <SimpleGrid
      component="dl"
      cols={{ base: 2, sm: figures.length > 4 ? 3 : figures.length, lg: figures.length }}
      spacing="sm"
      m={0}
    >
      {figures.map(([label, value]) => (
        <Paper key={label} withBorder px="md" py="sm">
          <Text component="dt" size="xs" c="dimmed">
            {label}
          </Text>
          <Text component="dd" fz={22} fw={600}>
            {value}
          </Text>
        </Paper>
      ))}
    </SimpleGrid>
  );
}
