import { Chat, type ChatOptions } from '../agent/chat.ts';
import type { ModelResolver } from '../agent/model-settings.ts';
import type { Reins } from './reins.ts';

/** Close it before the gate. */
export function openChat(
  { store, gate }: Pick<Reins, 'store' | 'gate'>,
  models: ModelResolver,
  ask?: ChatOptions['ask'],
): Chat {
  return new Chat({
    store,
    gate,
    models,
    ask,
    describeAttachment: async (file) => (await import('../files/describe.ts')).describeAttachment(file),
  });
}
