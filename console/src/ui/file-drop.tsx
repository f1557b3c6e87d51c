import { Text } from '@mantine/core';
import { FileCheck, Upload } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../i18n/i18n.ts';
import classes from './file-drop.module.css';

interface FileDropProps {
  file: File | undefined;
  /** What kind of file is wanted. */
  hint?: string;
  onChange(file?: File): void;
}

export function FileDrop({ file, hint = t('Up to 200 MB'), onChange }: FileDropProps): ReactNode {
  return (
    <label className={classes.drop}>
      {file ? <FileCheck size={22} /> : <Upload size={22} />}
      <strong>{file?.name ?? t('Choose a file, or drop it here')}</strong>
      <Text span size="xs" c="dimmed">
        {file ? t('Choose another') : hint}
      </Text>
      <input
        type="file"
        onChange={({ currentTarget: input }) => {
          onChange(input.files?.[0]);
          // Otherwise choosing the same file again, once it is mended, would not count as a change.
          input.value = '';
        }}
      />
    </label>
  );
}
