import { Button, Group, Text, UnstyledButton } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { t } from '../../i18n/i18n.ts';
import { KINDS, lookOf } from '../kinds.ts';
import classes from '../tools.module.css';
import { Step } from './step.tsx';

interface KindStepProps {
  chosen?: string;
  onChoose?(kind: string): void;
  /** Only a tool that is not saved can be begun again. */
  onStartOver?: (() => void) | undefined;
}

export function KindStep({ chosen, onChoose, onStartOver }: KindStepProps): ReactNode {
  if (chosen) {
    return (
      <Step id="kind" end={onStartOver && <StartOver onConfirm={onStartOver} />}>
        <Group gap="sm" wrap="nowrap">
          <Face kind={chosen} note={t('This choice is final.')} />
        </Group>
      </Step>
    );
  }
  const choose = (kind: string): void => {
    onChoose?.(kind);
    requestAnimationFrame(() => document.getElementById('kind')?.focus({ preventScroll: true }));
  };
  return (
    <Step id="kind" lead={t('What should the tool run? This cannot change later.')}>
      <div className={classes.kinds}>
        {Object.keys(KINDS).map((kind) => (
          <UnstyledButton key={kind} className={classes.kind} onClick={() => choose(kind)}>
            <Face kind={kind} />
          </UnstyledButton>
        ))}
      </div>
    </Step>
  );
}

function Face({ kind, note }: { kind: string; note?: string }): ReactNode {
  const { Icon, label, summary } = lookOf(kind);
  return (
    <>
      <span className={classes.emblem}>
        <Icon size={20} />
      </span>
      <span>
        <Text span display="block" fw={600}>
          {label}
        </Text>
        <Text span display="block" size="sm" c="dimmed">
          {summary} {note}
        </Text>
      </span>
    </>
  );
}

function StartOver({ onConfirm }: { onConfirm(): void }): ReactNode {
  const [asked, setAsked] = useState(false);
  return (
    <Button
      variant={asked ? 'light' : 'subtle'}
      color={asked ? 'red' : 'gray'}
      size="xs"
      onClick={asked ? onConfirm : () => setAsked(true)}
      onBlur={() => setAsked(false)}
    >
      {asked ? t('Yes, clear the form') : t('Start over')}
    </Button>
  );
}
