import { Modal } from '@mantine/core';
import type { UseMutationResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { t } from '../i18n/i18n.ts';
import { Failure, Loading } from '../ui/states.tsx';

interface Props {
  request: Pick<UseMutationResult, 'isIdle' | 'isPending' | 'error' | 'reset'>;
  title: string;
  size: string;
  children: ReactNode;
}

/** Opens when the request starts, and forgets its answer when closed. */
export function RequestDialog({ request, title, size, children }: Props): ReactNode {
  return (
    <Modal
      opened={!request.isIdle}
      onClose={request.reset}
      size={size}
      title={title}
      closeButtonProps={{ 'aria-label': t('Close') }}
    >
      {request.isPending && <Loading />}
      <Failure error={request.error} />
      {children}
    </Modal>
  );
}
