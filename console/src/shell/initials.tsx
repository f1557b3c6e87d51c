import { Avatar } from '@mantine/core';
import type { ReactNode } from 'react';

export function Initials({ name, size = 32 }: { name: string; size?: number }): ReactNode {
  return <Avatar name={name} size={size} color="pine" aria-hidden />;
}
