import { Button } from '@mantine/core';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, json } from '../api/client.ts';
import { Failure } from '../ui/states.tsx';

interface UndoButtonProps {
  target: { callId: string } | { conversationId: string };
  label: string;
}

/** Changes nothing by itself: it leads to the card of the reversal, or to the reason that there is none. */
export function UndoButton({ target, label }: UndoButtonProps): ReactNode {
  const navigate = useNavigate();
  const client = useQueryClient();
  const undo = useMutation({
    mutationFn: () => json(api.undo.$post({ json: target })),
    onSuccess({ id }) {
      void client.invalidateQueries({ queryKey: ['calls'] });
      return navigate({ to: '/approvals/$id', params: { id } });
    },
  });
  return (
    <>
      <Button
        variant="default"
        size="xs"
        leftSection={<Undo2 size={14} />}
        loading={undo.isPending}
        onClick={() => undo.mutate()}
      >
        {label}
      </Button>
      <Failure error={undo.error} />
    </>
  );
}
