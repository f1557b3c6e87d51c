import { type QueryClient, skipToken, type UseQueryOptions } from '@tanstack/react-query';
import { createParser } from 'eventsource-parser';
import type { ChatEvent } from '../../../src/server/api-types.ts';
import { api, json, type ReplyOf } from '../api/client.ts';

type Transcript = ReplyOf<'getConversation'>;

/** One thing in a conversation. `working` is a tool that has not answered yet. */
export type Item = Transcript['items'][number] | { type: 'working'; id: string; tool: string };

/** How often to look again while something may happen elsewhere: a turn in another tab, or a decision on a phone. */
const POLL_MS: Partial<Record<Transcript['conversation']['status'], number>> = { running: 1000, paused: 4000 };

export function transcriptQuery(id: string | undefined): UseQueryOptions<Transcript> {
  return {
    queryKey: ['transcript', id],
    queryFn: id ? () => json(api.conversations[':id'].$get({ param: { id } })) : skipToken,
    refetchInterval: ({ state }) => (state.data && POLL_MS[state.data.conversation.status]) ?? false,
  };
}

/** The whole conversation while a turn streams into it, and null otherwise. It outlives the page that began it. */
export function liveQuery(id: string | undefined): UseQueryOptions<Item[] | null> {
  return { queryKey: ['live', id], queryFn: skipToken, initialData: null };
}

/**
 * Shows a turn's events after `earlier`, and resolves with the conversation's id as soon as the turn has begun. The
 * server finishes a turn whatever becomes of the stream, so at the stream's end its transcript takes over.
 */
export function followTurn(
  client: QueryClient,
  stream: ReadableStream<BufferSource>,
  earlier: Item[],
): Promise<string> {
  return new Promise((begun, failed) => {
    let id: string | undefined;
    let items = earlier;
    const parser = createParser({
      onEvent({ data }) {
        const event: ChatEvent = JSON.parse(data);
        if (event.type === 'conversation') id = event.id;
        items = withEvent(items, event);
        client.setQueryData(liveQuery(id).queryKey, items);
        if (id) begun(id);
      },
    });
    const end = async (): Promise<void> => {
      if (!id) return failed(new Error('The stream ended before the turn began.'));
      await client.cancelQueries(transcriptQuery(id));
      await client.prefetchQuery(transcriptQuery(id));
      client.setQueryData(liveQuery(id).queryKey, null);
      for (const key of ['conversations', 'calls']) void client.invalidateQueries({ queryKey: [key] });
    };
    stream
      .pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: (text) => parser.feed(text) }))
      .then(end, end);
  });
}

function withEvent(items: Item[], event: ChatEvent): Item[] {
  const last = items.at(-1);
  switch (event.type) {
    case 'text':
      if (last?.type === 'assistant') return items.with(-1, { ...last, text: last.text + event.delta });
      return [...items, { type: 'assistant', text: event.delta }];
    case 'tool-started':
      return [...items, { type: 'working', id: event.id, tool: event.tool }];
    case 'call': {
      const { id, call } = event;
      const isSame = (item: Item): boolean => item.type === 'call' && item.call.id === call.id;
      const at = items.findIndex((item) => item.type === 'working' && item.id === id);
      const known = items.findIndex(isSame);
      if (known < 0) return at < 0 ? [...items, { type: 'call', call }] : items.with(at, { type: 'call', call });
      return items.with(known, { type: 'call', call }).filter((_, index) => index !== at);
    }
    case 'notice':
    case 'error':
      return [...items, event];
    default:
      return items;
  }
}
