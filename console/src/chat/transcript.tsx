import { Badge, Code, Group, Loader, Stack, Text } from '@mantine/core';
import { Check, ChevronRight, Paperclip } from 'lucide-react';
import { lazy, type ReactNode, Suspense } from 'react';
import type { Call } from '../api/calls.ts';
import { CallCard } from '../card/call-card.tsx';
import { ResultText } from '../card/result-text.tsx';
import { formatNumber } from '../i18n/format.ts';
import { t } from '../i18n/i18n.ts';
import { inWords } from '../ui/names.ts';
import { Literal } from '../ui/record-text.tsx';
import { Notice, ProblemNotice } from '../ui/states.tsx';
import classes from './chat.module.css';
import type { Item } from './turns.ts';

const ModelText = lazy(async () => ({ default: (await import('./model-text.tsx')).ModelText }));

interface TranscriptProps {
  items: Item[];
  onCallChange(call: Call): void;
}

export function Transcript({ items, onCallChange }: TranscriptProps): ReactNode {
  return [...items.entries()].map(([at, item]) => (
    <Entry key={item.type === 'call' ? item.call.id : at} item={item} onCallChange={onCallChange} />
  ));
}

function Entry({ item, onCallChange }: { item: Item; onCallChange(call: Call): void }): ReactNode {
  switch (item.type) {
    case 'user':
      return (
        <div className={classes.said}>
          <Literal>{item.text}</Literal>
          {item.files.map(({ handle, name }) => (
            <Badge key={handle} variant="default" size="lg" display="flex" mt={6} leftSection={<Paperclip size={13} />}>
              {name}
            </Badge>
          ))}
        </div>
      );
    case 'assistant':
      return (
        <Suspense fallback={<Literal>{item.text}</Literal>}>
          <ModelText text={item.text} />
        </Suspense>
      );
    case 'working':
      return (
        <Group gap={8} c="dimmed" fz="sm">
          <Loader size={14} />
          {inWords(item.tool)}
        </Group>
      );
    case 'call':
      return item.call.card ? <CallCard call={item.call} onChange={onCallChange} /> : <Activity call={item.call} />;
    case 'notice':
      return <Notice tone="warning">{item.text}</Notice>;
    case 'error':
      return <ProblemNotice problem={item.error} />;
  }
}

/** A call that needed no card: one quiet line that opens, or the reason that it did not run. */
function Activity({ call: { tool, args, text, error, ms } }: { call: Call }): ReactNode {
  // The next step in a call's error is written for the model.
  if (error)
    return <ProblemNotice problem={{ ...error, next: undefined, message: `${inWords(tool)}: ${error.message}` }} />;
  return (
    <details className={classes.activity}>
      <summary>
        <Check size={14} color="var(--accent)" />
        {inWords(tool)}
        <Text span size="xs">
          {formatNumber(Math.round(ms), { style: 'unit', unit: 'millisecond' })}
        </Text>
        <ChevronRight size={14} className={classes.chevron} />
      </summary>
      <Stack gap="xs" mt="xs">
        <Text size="xs" c="dimmed">
          {t('Asked with')}{' '}
          <Code>
            <Literal>{JSON.stringify(args)}</Literal>
          </Code>
        </Text>
        <ResultText text={text} />
      </Stack>
    </details>
  );
}
