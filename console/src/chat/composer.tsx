import { ActionIcon, Button, FileButton, Group } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { ArrowUp, Paperclip, X } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { t } from '../i18n/i18n.ts';
import { Failure } from '../ui/states.tsx';
import classes from './chat.module.css';

interface ComposerProps {
  busy: boolean;
  /** The draft stays in the box until this resolves. */
  onSend(text: string, files: File[]): Promise<unknown>;
}

export function Composer({ busy, onSend }: ComposerProps): ReactNode {
  const [text, setText] = useState('');
  const [files, setFiles] = useState<File[]>([]);
  const resetPicker = useRef<() => void>(null);
  const send = useMutation({
    mutationFn: () => onSend(text, files),
    onSuccess() {
      setText('');
      setFiles([]);
    },
  });
  const ready = !busy && !send.isPending && (text.trim() !== '' || files.length > 0);
  const attach = (added: Iterable<File>): void => {
    setFiles([...files, ...added]);
    resetPicker.current?.();
  };
  return (
    <>
      <Failure error={send.error} />
      <form
        className={classes.composer}
        onSubmit={(event) => {
          event.preventDefault();
          if (ready) send.mutate();
        }}
        onDragOver={(event) => event.dataTransfer.types.includes('Files') && event.preventDefault()}
        onDrop={(event) => {
          if (event.dataTransfer.files.length === 0) return;
          event.preventDefault();
          attach(event.dataTransfer.files);
        }}
      >
        <textarea
          // biome-ignore lint/a11y/noAutofocus: writing here is all that the page is for
          autoFocus
          aria-label={t('Message')}
          placeholder={t('Ask, or say what to change')}
          value={text}
          readOnly={send.isPending}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            event.currentTarget.form?.requestSubmit();
          }}
        />
        <Group gap={6}>
          <FileButton multiple onChange={attach} resetRef={resetPicker}>
            {(props) => (
              <ActionIcon {...props} variant="subtle" color="gray" size="lg" aria-label={t('Attach files')}>
                <Paperclip size={17} />
              </ActionIcon>
            )}
          </FileButton>
          {[...files.entries()].map(([at, { name }]) => (
            <Button
              key={at}
              variant="default"
              size="compact-sm"
              maw="14rem"
              rightSection={<X size={13} />}
              aria-label={t('Remove {{name}}', { name })}
              onClick={() => setFiles(files.toSpliced(at, 1))}
            >
              {name}
            </Button>
          ))}
          <ActionIcon
            type="submit"
            ml="auto"
            size="lg"
            radius="xl"
            disabled={!ready}
            loading={send.isPending}
            aria-label={t('Send')}
          >
            <ArrowUp size={18} />
          </ActionIcon>
        </Group>
      </form>
    </>
  );
}
