import { saveAttachment } from '../../store/attachments.ts';
import { openReins, type Reins } from '../reins.ts';
import { readSettings } from '../settings.ts';
import { agentTools } from './agent-tools.ts';
import type { Library, LibraryOptions, User } from './types.ts';

export async function openLibrary({ env = process.env, profile }: LibraryOptions = {}): Promise<Library> {
  const reins = await openReins(readSettings(env, profile));
  return {
    signIn: async (token) => actAs(reins, (await reins.signIn(token)).user.id),
    as: (userId) => actAs(reins, userId),
    close: () => reins.close(),
  };
}

async function actAs(reins: Reins, userId: string): Promise<User> {
  const { gate, store } = reins;
  const { username, name } = await (await gate.reader(userId)).user();
  return {
    id: userId,
    username,
    name,
    agent: (agent, { recordId } = {}) => agentTools(reins, { userId, agent, channel: 'api', recordId }),
    attach: async (file, content) =>
      (await saveAttachment(store, userId, file, content instanceof Uint8Array ? [content] : content)).handle,
    getCall: (id) => gate.get(userId, id),
    listCalls: (filter) => gate.list(userId, filter),
    approve: (id, digest) => gate.approve(userId, id, { digest }),
    deny: (id, reason) => gate.deny(userId, id, reason),
  };
}
