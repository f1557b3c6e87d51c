import { Box, Group, Paper, Stack, Text, Title } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { t } from '../../i18n/i18n.ts';
import classes from '../tools.module.css';

const STEPS = {
  kind: t('Kind'),
  category: t('Category'),
  details: t('Details'),
  generator: t('AI Generator'),
  impact: t('Impact'),
  save: t('Save'),
};
type StepId = keyof typeof STEPS;

interface StepProps {
  id: StepId;
  lead?: ReactNode;
  /** Beside the title. */
  end?: ReactNode;
  children?: ReactNode;
}

export function Step({ id, lead, end, children }: StepProps): ReactNode {
  return (
    <Paper
      component="section"
      id={id}
      aria-labelledby={`${id}-title`}
      // The impact panel scrolls by itself, so the keyboard must reach it.
      tabIndex={id === 'impact' ? 0 : -1}
      withBorder
      className={classes.step}
    >
      <Stack>
        <Group gap="sm" align="flex-start">
          <span className={classes.number}>{Object.keys(STEPS).indexOf(id) + 1}</span>
          <Box flex="1 1 11rem">
            <Title order={2} id={`${id}-title`}>
              {STEPS[id]}
            </Title>
            {lead && (
              <Text size="sm" c="dimmed" mt={2}>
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

/** Takes the eye and the keyboard there. */
export function goToStep(id: StepId): void {
  const step = document.getElementById(id);
  step?.focus({ preventScroll: true });
  step?.scrollIntoView();
}

export function StepsToCome(): ReactNode {
  return (
    <ol className={classes.toCome}>
      {[...Object.values(STEPS).entries()].slice(1).map(([at, title]) => (
        <li key={title}>
          <span className={classes.number}>{at + 1}</span>
          {title}
        </li>
      ))}
    </ol>
  );
}

/** A part of a step that most tools do not need. It is drawn once it has been opened, which keeps typing quick. */
export function More({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details className={classes.more} onToggle={(event) => event.currentTarget.open && setOpen(true)}>
      <summary>{title}</summary>
      {open && <Stack pt="sm">{children}</Stack>}
    </details>
  );
}

export function Part({ title, lead, children }: { title: string; lead?: string; children: ReactNode }): ReactNode {
  return (
    <Stack gap="xs">
      <div>
        <Title order={3} fz="sm">
          {title}
        </Title>
        {lead && (
          <Text size="xs" c="dimmed">
            {lead}
          </Text>
        )}
      </div>
      {children}
    </Stack>
  );
}
