import { text } from 'node:stream/consumers';
import { attachFile } from '../../app/attach.ts';
import { openChat } from '../../app/chat.ts';
import { savedModels } from '../../app/models.ts';
import { asUser } from '../../app/reins.ts';
import { TerminalChat } from '../chat/terminal-chat.ts';
import type { Invocation } from '../command.ts';
import { invalidUsage } from '../options.ts';

interface Options {
  message?: string;
  record?: string;
  file?: string;
  conversation?: string;
  /** No flag sets this. The demo does, whose home ends with it. */
  temporary?: boolean;
}

export async function run(invocation: Invocation<[string], Options>): Promise<number> {
  const { args, options, settings, env, stdin, stdout, out } = invocation;
  const attended = Boolean(stdin.isTTY && stdout.isTTY) && !out.json;
  const { record: recordId, conversation: conversationId } = options;
  const piped = options.message === undefined && !conversationId && !stdin.isTTY;
  const message = piped ? (await text(stdin)).trim() || undefined : options.message;
  if (message === undefined && !attended && (!conversationId || options.file)) {
    throw invalidUsage('There is no message, and no terminal to ask for one.', 'Give one with -m.');
  }
  return asUser(settings, async ({ store, gate, user, ...home }) => {
    const models = savedModels({ store, ...home }, env);
    const chat = openChat({ store, gate }, models);
    const files = options.file === undefined ? [] : [(await attachFile(store, user.id, options.file)).handle];
    const subject = { userId: user.id, agent: args[0], recordId, conversationId };
    const terminal = new TerminalChat(invocation, { chat, gate, attended, temporary: options.temporary }, subject);
    if (message !== undefined || !attended) return terminal.once(message, files);
    // Better told now than after typing the first message.
    const offer = await gate.offer({ ...subject, channel: 'chat' });
    const { provider, name } = await models(offer.agent.model);
    return terminal.converse(`${args[0]} on ${provider}:${name}, as ${user.name} in ${user.org.name}`, files);
  });
}
