import { Stack } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import classes from './debugger.module.css';

/** Its content is drawn, and fetched, only once it is open. */
export function Fold({
  label,
  open: first = false,
  children,
}: {
  label: string;
  open?: boolean;
  children: ReactNode;
}): ReactNode {
  const [open, setOpen] = useState(first);
  return (
    <details className={classes.fold} open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{label}</summary>
      {open && (
        <Stack gap="xs" mt={6} mb="xs">
          {children}
        </Stack>
      )}
    </details>
  );
}
