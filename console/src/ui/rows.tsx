import { Box, Text, Title } from '@mantine/core';
import { createLink } from '@tanstack/react-router';
import type { ComponentProps, ReactNode } from 'react';
import classes from './rows.module.css';

/** A headed list of `RowLink`s. With none, it draws nothing. */
export function RowList({ title, children }: { title: string; children: ReactNode[] | undefined }): ReactNode {
  if (!children?.length) return null;
  return (
    <Box component="section" mt="md">
      <Title order={2} mb="sm">
        {title}
      </Title>
      <div className={classes.list}>{children}</div>
    </Box>
  );
}

type RowProps = Omit<ComponentProps<'a'>, 'children'> & { label: string; detail: string; end?: ReactNode };

export const RowLink = createLink(({ label, detail, end, ...link }: RowProps) => (
  <a {...link} className={classes.row}>
    <Box flex={1} miw={0}>
      <Text size="sm" fw={500} truncate>
        {label}
      </Text>
      <Text size="xs" c="dimmed" truncate>
        {detail}
      </Text>
    </Box>
    {end}
  </a>
));
