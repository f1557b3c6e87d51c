import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { type Call, isUnderWay, isWaiting } from '../api/calls.ts';
import { api, problemOf, type ReplyOf } from '../api/client.ts';
import { uploadFile } from '../api/files.ts';
import { useMe } from '../api/session.ts';
import { followTurn, type Item, liveQuery, transcriptQuery } from './turns.ts';

export interface Subject {
  agent: string;
  recordId: string | undefined;
  /** Absent until the first message. */
  id: string | undefined;
}

export interface Conversation {
  header: ReplyOf<'getConversation'>['conversation'] | undefined;
  /** Absent while it loads. */
  items: Item[] | undefined;
  busy: boolean;
  error: unknown;
  /** Resolves with the conversation's id once the message is taken. */
  send(text: string, files: File[]): Promise<string>;
  /** There when the last turn ended early. */
  retry: (() => void) | undefined;
  onCallChange(call: Call): void;
}

export function useConversation({ agent, recordId, id }: Subject): Conversation {
  const client = useQueryClient();
  const { user } = useMe();
  const live = useQuery(liveQuery(id)).data;
  const transcript = useQuery({ ...transcriptQuery(id), enabled: !live });
  const header = transcript.data?.conversation;
  const items = id ? (live ?? transcript.data?.items) : [];
  const follow = (reply: { body: unknown }, added: Item[]): Promise<string> =>
    followTurn(client, reply.body as ReadableStream<BufferSource>, [...(items ?? []), ...added]);

  const resume = useMutation({
    mutationFn: async (conversation: string) =>
      follow(await api.conversations[':id'].resume.$post({ param: { id: conversation }, json: {} }), []),
    onError: () => transcript.refetch(),
  });
  const busy = Boolean(live) || resume.isPending || header?.status === 'running';

  // The agent goes on once a card is dealt with, here or anywhere else. Each such moment is acted on once.
  const [changed, setChanged] = useState<{ conversation: string | undefined; call: Call }>();
  const [actedOn] = useState(() => new Set<string>());
  const waiting = items?.some((item) => item.type === 'call' && isWaiting(item.call));
  const moments = [
    changed && changed.conversation === id && `${changed.call.id} ${changed.call.status}`,
    header?.status === 'paused' && !waiting && `${id} ${items?.length}`,
  ];
  const due = moments.find((moment) => moment && !actedOn.has(moment));
  const own = header?.userId === user.id;
  useEffect(() => {
    if (!id || !due || busy || !own || actedOn.has(due)) return;
    for (const moment of moments) if (moment) actedOn.add(moment);
    resume.mutate(id);
  });

  // Another tab may have been the first to resume.
  const resumeFailed = resume.error && resume.variables === id && problemOf(resume.error).code !== 'conversation_busy';
  const endedEarly = header?.status === 'failed' || header?.status === 'interrupted' || resumeFailed;
  return {
    header,
    items,
    busy,
    error: transcript.error ?? (resumeFailed && resume.error),
    retry: id && own && endedEarly && !busy ? () => resume.mutate(id) : undefined,
    onCallChange: (call) => isUnderWay(call) || setChanged({ conversation: id, call }),
    async send(text, given) {
      const files = (await Promise.all(given.map(uploadFile))).map((file) => ({ ...file, summary: '' }));
      const message = { text, files: files.map(({ handle }) => handle) };
      resume.reset();
      const reply = id
        ? await api.conversations[':id'].messages.$post({ param: { id }, json: message })
        : await api.conversations.$post({ json: { ...message, agent, recordId } });
      return follow(reply, [{ type: 'user', text, files }]);
    },
  };
}
