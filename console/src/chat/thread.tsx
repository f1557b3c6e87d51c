import { Badge, Button, Group, Loader } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import { MessagesSquare } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useEffect, useRef } from 'react';
import { t } from '../i18n/i18n.ts';
import { inWords } from '../ui/names.ts';
import { Empty, Failure, Loading } from '../ui/states.tsx';
import classes from './chat.module.css';
import { Composer } from './composer.tsx';
import type { Conversation, Subject } from './use-conversation.ts';

const Transcript = lazy(async () => ({ default: (await import('./transcript.tsx')).Transcript }));

const TOOLS_NAMED = 8;
/** A reader who is this close to the end, in pixels, is taken along as the conversation grows. */
const NEAR_END = 80;

interface ThreadProps {
  subject: Subject;
  conversation: Conversation;
  tools: string[];
}

export function Thread({ subject, conversation, tools }: ThreadProps): ReactNode {
  const { items, busy, error, retry, send, onCallChange } = conversation;
  const navigate = useNavigate({ from: '/chat/$agent' });
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  useEffect(() => {
    const box = scroller.current as HTMLDivElement;
    const observer = new ResizeObserver(() => following.current && box.scrollTo(0, box.scrollHeight));
    observer.observe(box.firstElementChild as Element);
    return () => observer.disconnect();
  }, []);
  return (
    <>
      <div
        ref={scroller}
        className={classes.scroller}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be in reach of the keyboard
        tabIndex={0}
        role="log"
        aria-label={t('Conversation')}
        aria-busy={busy}
        onScroll={({ currentTarget: box }) => {
          const movedUp = box.scrollTop < Number(box.dataset.top);
          box.dataset.top = String(box.scrollTop);
          following.current =
            box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END || (following.current && !movedUp);
        }}
      >
        <div className={classes.column}>
          {!subject.id && <Opening tools={tools} />}
          {!items && !error && <Loading />}
          <Suspense fallback={<Loading />}>
            {subject.id && items && <Transcript items={items} onCallChange={onCallChange} />}
          </Suspense>
          {busy && items?.at(-1)?.type !== 'working' && <Loader type="dots" size="sm" />}
          <Failure error={error} />
          {retry && (
            <Group>
              <Button variant="default" onClick={retry}>
                {t('Try again')}
              </Button>
            </Group>
          )}
        </div>
      </div>
      <div className={`${classes.column} ${classes.foot}`}>
        <Composer
          busy={busy || !items}
          onSend={async (text, files) => {
            following.current = true;
            const id = await send(text, files);
            await navigate({ search: (search) => ({ ...search, conversation: id }), replace: true });
          }}
        />
      </div>
    </>
  );
}

function Opening({ tools }: { tools: string[] }): ReactNode {
  const more = tools.length - TOOLS_NAMED;
  return (
    <Empty icon={MessagesSquare} title={t('What would you like to do?')}>
      {t('This agent has only these tools, and works with your own permissions.')}
      <Group justify="center" gap={6} mt="md">
        {[...tools.slice(0, TOOLS_NAMED).map(inWords), ...(more > 0 ? [`+${more}`] : [])].map((name) => (
          <Badge key={name} variant="default" size="lg" fw={500}>
            {name}
          </Badge>
        ))}
      </Group>
    </Empty>
  );
}
