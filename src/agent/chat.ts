import { Readable } from 'node:stream';
import { ReinsError } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import { modelBudget } from '../gate/budgets/model-spend.ts';
import type { Gate } from '../gate/gate.ts';
import type { Session } from '../gate/requests.ts';
import { ATTACHED_FILE } from '../gate/untrusted/exposure.ts';
import { expose } from '../gate/untrusted/merges.ts';
import { type Attachment, openAttachment } from '../store/attachments.ts';
import type { Store } from '../store/store.ts';
import { askModel } from './ask-model.ts';
import { roomFor, sizeOf, tooLong } from './context-window.ts';
import type { EntryBody, FileNote, Setup } from './entries.ts';
import type { Turn } from './events.ts';
import { History } from './history.ts';
import { Log } from './log.ts';
import { runTurn, type TurnContext } from './loop.ts';
import type { ModelResolver } from './model-settings.ts';
import { promptFor } from './prompt.ts';

const MAX_FILES = 20;
const MAX_SUMMARY_LENGTH = 4000;
const TITLE_LENGTH = 80;

export interface ChatOptions {
  store: Store;
  gate: Gate;
  models: ModelResolver;
  /** Takes the place of the request to the model, as a test case's recording does. */
  ask?: typeof askModel | undefined;
  /** The little that the model is told of a file's content. */
  describeAttachment(file: Attachment): Promise<string>;
}

export interface ResumeRequest {
  /** The channel vouches for it. */
  userId: string;
  conversationId: string;
  /** A conversation keeps its agent and its context record. Naming others is refused. */
  agent?: string | undefined;
  recordId?: string | undefined;
  /** Cancels the turn. */
  signal?: AbortSignal | undefined;
}

export interface SendRequest extends Omit<ResumeRequest, 'conversationId'> {
  /** Absent to start one, which takes an `agent`. */
  conversationId?: string | undefined;
  text: string;
  /** Handles of the user's own attachments. */
  files?: string[] | undefined;
}

type Prepared = Pick<TurnContext, 'session' | 'offer' | 'briefing'>;

/**
 * Conversations with agents. `send` and `resume` throw a `ReinsError`, and store nothing, when a turn cannot start.
 * What goes wrong after that is the turn's last event.
 */
export class Chat {
  readonly history: History;
  readonly #options: ChatOptions;
  readonly #running = new Map<AbortController, Promise<void>>();

  constructor(options: ChatOptions) {
    this.#options = options;
    this.history = new History(options.store, options.gate);
  }

  /** Calls that wait for approval keep waiting, and the model is told what became of them when it is known. */
  async send(request: SendRequest): Promise<Turn> {
    const { userId, conversationId, text, files: handles = [], signal } = request;
    const { store } = this.#options;
    if (text.trim() === '' && handles.length === 0) throw invalid('The message is empty.', 'Write something.');
    const id = conversationId ?? newId(store.clock());
    const session = conversationId ? await this.#sessionOf({ ...request, conversationId }) : newSession(request, id);
    const prepared = await this.#prepare(session);
    const files = await this.#describe(userId, handles);
    const message = { type: 'message', text, files } as const;
    if (sizeOf([message]) > prepared.briefing.room) throw tooLong();
    await expose(store, session, files.length > 0 ? [ATTACHED_FILE] : []);
    const title = titleOf(text.trim() || files.map(({ name }) => name).join(', '));
    const header = { user_id: userId, agent: session.agent, record_id: prepared.offer.record?.id ?? null, title };
    const log = conversationId ? await Log.take(store, id) : Log.create(store, id, header);
    return this.#start(prepared, log, signal, message);
  }

  /** Goes on after a decision, a failure or a crash. With nothing new to tell the model, it does not ask it. */
  async resume(request: ResumeRequest): Promise<Turn> {
    const prepared = await this.#prepare(await this.#sessionOf(request));
    return this.#start(prepared, await Log.take(this.#options.store, request.conversationId), request.signal);
  }

  /** Ends the turns under way, in a state from which any process can resume them. */
  async close(): Promise<void> {
    for (const controller of this.#running.keys()) controller.abort(cancelled('Reins is shutting down.'));
    await Promise.all(this.#running.values());
  }

  async #sessionOf(request: ResumeRequest): Promise<Session> {
    const { id, userId, agent, recordId } = await this.history.get(request.userId, request.conversationId);
    if (userId !== request.userId) {
      throw new ReinsError('policy', 'not_permitted', 'Only its user can continue a conversation.', 'Start your own.');
    }
    const otherAgent = request.agent && request.agent !== agent;
    const otherRecord = request.recordId && request.recordId.slice(0, 15) !== recordId?.slice(0, 15);
    if (otherAgent || otherRecord) {
      const about = recordId ? `the record ${recordId}` : 'no record';
      throw invalid(`This conversation is with the agent ${agent}, about ${about}.`, 'Start a new one for another.');
    }
    return { userId, agent, recordId, conversationId: id, channel: 'chat' };
  }

  async #prepare(session: Session): Promise<Prepared> {
    const { store, gate, models, ask = askModel } = this.#options;
    await gate.assertRunning(session);
    const offer = await gate.offer(session);
    const settings = await models(offer.agent.model);
    const budget = modelBudget(store, session.userId, offer.agent, settings.price !== undefined);
    const setup: Setup = {
      type: 'setup',
      model: { provider: settings.provider, name: settings.name },
      agentVersion: offer.agent.version,
      system: await promptFor(this.#options, session, offer),
      tools: offer.tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
      findable: offer.findable.map(({ name }) => name),
      withheld: offer.withheld,
    };
    return { session, offer, briefing: { settings, ask, setup, budget, room: roomFor(setup, settings.contextTokens) } };
  }

  async #describe(userId: string, handles: string[]): Promise<FileNote[]> {
    if (handles.length > MAX_FILES) throw invalid(`A message takes at most ${MAX_FILES} files.`, 'Send fewer.');
    const notes: FileNote[] = [];
    for (const handle of handles) {
      const file = await openAttachment(this.#options.store, userId, handle);
      const summary = (await this.#options.describeAttachment(file)).slice(0, MAX_SUMMARY_LENGTH);
      notes.push({ handle, name: file.name, summary });
    }
    return notes;
  }

  #start(prepared: Prepared, log: Log, signal: AbortSignal | undefined, message?: EntryBody): Turn {
    const events = new Readable({ objectMode: true, read: () => {} });
    const controller = new AbortController();
    const cancel = (): void => controller.abort(cancelled('The turn was cancelled.'));
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    const context = { ...prepared, gate: this.#options.gate, log, controller };
    const running = runTurn({ ...context, emit: (event) => void events.push(event) }, message).then((end) => {
      signal?.removeEventListener('abort', cancel);
      this.#running.delete(controller);
      events.push(end);
      events.push(null);
    });
    this.#running.set(controller, running);
    return { conversationId: log.id, [Symbol.asyncIterator]: () => events[Symbol.asyncIterator]() };
  }
}

function newSession({ userId, agent, recordId }: SendRequest, conversationId: string): Session {
  if (!agent) throw invalid('A new conversation needs an agent.', 'Name one.');
  return { userId, agent, recordId, conversationId, channel: 'chat' };
}

function titleOf(text: string): string {
  const line = text.slice(0, TITLE_LENGTH * 4).replace(/[\s\p{Cc}]+/gu, ' ');
  return [...line].slice(0, TITLE_LENGTH).join('');
}

function invalid(message: string, next: string): ReinsError {
  return new ReinsError('input', 'invalid_message', message, next);
}

function cancelled(message: string): ReinsError {
  return new ReinsError('reins', 'turn_cancelled', message, 'Resume the conversation, or send another message.');
}
