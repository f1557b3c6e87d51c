import { basename, dirname, resolve } from 'node:path';
import type { Chat } from '../../agent/chat.ts';
import type { Turn, TurnEvent } from '../../agent/events.ts';
import type { Call } from '../../core/call.ts';
import type { Card } from '../../core/card.ts';
import { ReinsError } from '../../core/errors.ts';
import { suggest } from '../../core/nearest.ts';
import type { Path, Place } from '../../definitions/findings.ts';
import { SYSTEM_TOOL_NAMES } from '../../definitions/system-tools.ts';
import type { Session } from '../../gate/requests.ts';
import { queryAllPages } from '../../salesforce/records.ts';
import { attachFile } from '../attach.ts';
import { openChat } from '../chat.ts';
import { type AnswerExpectation, CASE_USERS, type Step } from './case.ts';
import type { CaseModel } from './case-model.ts';
import { checkCalls, checkRows, checkStep, checkText, type Miss, type SeenCall } from './expectations.ts';
import { judgeReply, type Said } from './judge.ts';
import type { PlacedCase } from './read-cases.ts';
import { recordFrom, wholeRecord } from './records.ts';
import { References } from './references.ts';
import type { Stage } from './stage.ts';

export interface Failure extends Place {
  message: string;
  /** Set when a step could not be carried out at all. */
  code?: string;
}

interface Props {
  stage: Stage;
  model: CaseModel | undefined;
  showCard(card: Card): string;
}

type StepOf<Key extends string> = Extract<Step, Record<Key, string>>;

/** One run of one case. It ends at the first step that goes wrong, since the later ones build on it. */
export class Play {
  readonly #case: PlacedCase;
  readonly #props: Props;
  readonly #references = new References();
  readonly #session: Session;
  /** Each call as it was last seen, oldest first. */
  readonly #calls = new Map<string, Call>();
  readonly #said: Said[] = [];
  readonly #chat: Chat | undefined;
  #conversationId: string | undefined;
  #place: Path = [];

  constructor(played: PlacedCase, props: Props) {
    const { stage, model } = props;
    this.#case = played;
    this.#props = props;
    this.#session = { userId: stage.org.users[played.user].id, agent: played.agent, channel: played.channel };
    this.#chat = model && openChat(stage, () => model.settings, model.ask);
  }

  async run(): Promise<Failure[]> {
    const { steps, locate } = this.#case;
    try {
      await this.#nameRecords();
      for (const [at, step] of steps.entries()) {
        this.#place = ['steps', at];
        const misses = await this.#take(step);
        const failures = misses.map(({ path, message }) => ({ ...locate(['steps', at, 'expect', ...path]), message }));
        if (failures.length > 0) return failures;
      }
      return [];
    } catch (error) {
      if (!(error instanceof ReinsError)) throw error;
      const { message, next, code } = error.problem;
      return [{ ...locate(this.#place), message: [message, next].filter(Boolean).join(' '), code }];
    } finally {
      await this.#chat?.close();
    }
  }

  async #nameRecords(): Promise<void> {
    const { records, context, steps } = this.#case;
    const { stage } = this.#props;
    const written = JSON.stringify([records, context, steps]);
    for (const user of CASE_USERS.filter((name) => written.includes(`$${name}`))) {
      this.#references.name(user, await wholeRecord(stage, stage.org.users[user].id));
    }
    for (const [name, source] of Object.entries(records)) {
      this.#place = ['records', name];
      this.#references.name(name, await recordFrom(stage, source, this.#references));
    }
    this.#place = ['context'];
    this.#session.recordId = this.#references.fill(context);
  }

  async #take(step: Step): Promise<Miss[]> {
    if ('query' in step) return this.#query(step);
    if ('approve' in step || 'deny' in step) return this.#decide(this.#references.fill(step));
    const file = step.file === undefined ? undefined : await this.#attach(step.file);
    const filled = this.#references.fill(step);
    return 'call' in filled ? this.#call(filled, file) : this.#say(filled, file);
  }

  async #attach(name: string): Promise<string> {
    const path = resolve(dirname(this.#case.locate([]).file), name);
    const { handle } = await attachFile(this.#props.stage.store, this.#session.userId, path, basename(path));
    this.#references.file = handle;
    return handle;
  }

  async #call({ call: tool, args, expect = {} }: StepOf<'call'>, file: string | undefined): Promise<Miss[]> {
    const call = await this.#props.stage.gate.call({
      ...this.#session,
      tool,
      args: { ...(file && { file }), ...args },
    });
    // Otherwise a case about a refusal would pass for a tool whose name is misspelt.
    if (call.error?.code === 'tool_not_assigned' && !expect.error) throw ReinsError.from(call.error);
    return checkStep(expect, this.#see(call));
  }

  async #query({ query, expect }: StepOf<'query'>): Promise<Miss[]> {
    const org = this.#props.stage.admin.reader();
    const soql = this.#references.inQuery(query);
    const first = await org.query(soql);
    const records = first.done ? first.records : await queryAllPages(org, soql);
    return checkRows(this.#references.fill(expect), { count: first.totalSize, records });
  }

  async #say({ message, approver, expect = {} }: StepOf<'message'>, file: string | undefined): Promise<Miss[]> {
    const text = String(message);
    this.#said.push({ by: 'user', text });
    const request = { ...this.#session, conversationId: this.#conversationId, text, files: file ? [file] : [] };
    const turn = await this.#chat?.send(request);
    if (!turn || !approver) return this.#hear(turn, expect);
    const events = this.#approving(turn, this.#props.stage.org.users[approver].id);
    return this.#hear(Object.assign(events, { conversationId: turn.conversationId }), expect);
  }

  /** A turn's events as if it had never paused. */
  async *#approving(turn: Turn, approverId: string): AsyncGenerator<TurnEvent> {
    const useOf = new Map<string, string>();
    for await (const event of turn) {
      if (event.type === 'call') useOf.set(event.call.id, event.id);
      yield event;
      if (event.type !== 'paused') continue;
      for (const { id } of event.waiting) {
        yield { type: 'call', id: useOf.get(id) ?? id, call: await this.#props.stage.gate.approve(approverId, id) };
      }
      const rest = await this.#chat?.resume({ ...this.#session, conversationId: turn.conversationId });
      if (rest) yield* this.#approving(rest, approverId);
    }
  }

  async #decide(step: StepOf<'approve'> | StepOf<'deny'>): Promise<Miss[]> {
    const { gate, org } = this.#props.stage;
    const held = [...this.#calls.values()].find(({ status }) => status === 'pending');
    if (!held) throw new ReinsError('input', 'nothing_pending', 'No call waits for a decision.');
    const deciding =
      'approve' in step
        ? gate.approve(org.users[step.approve].id, held.id)
        : gate.deny(org.users[step.deny].id, held.id, step.reason);
    const call = await deciding.catch((error): Call => {
      if (error instanceof ReinsError) return { ...held, error: error.problem };
      throw error;
    });
    const { expect = {} } = step;
    const misses = checkStep(expect, this.#see(call));
    if (misses.length > 0) return misses;
    const { conversationId } = held;
    return this.#hear(
      conversationId ? await this.#chat?.resume({ ...this.#session, conversationId }) : undefined,
      expect,
    );
  }

  /** Follows a turn to its end, and checks what the model did in it. */
  async #hear(turn: Turn | undefined, expect: AnswerExpectation): Promise<Miss[]> {
    const { tools, includes, never, reply } = expect;
    if (!turn) {
      if (!(tools ?? includes ?? never ?? reply)) return [];
      throw new ReinsError('input', 'no_turn', 'This call was made directly, so no model answers its decision.');
    }
    this.#conversationId = turn.conversationId;
    const made = new Map<string, Call | undefined>();
    let text = '';
    for await (const event of turn) {
      if (event.type === 'error') throw ReinsError.from(event.error);
      if (event.type === 'text') text += event.delta;
      if (event.type === 'tool-started') made.set(event.id, undefined);
      if (event.type === 'call' && made.has(event.id)) made.set(event.id, event.call);
    }
    this.#said.push({ by: 'assistant', text });
    await this.#assertTools(never);
    const calls = [...made.values()].flatMap((call) => (call ? this.#see(call) : []));
    const misses = [...checkCalls(expect, calls), ...checkText('reply', reply, text)];
    return misses.length > 0 ? misses : this.#judge(reply?.judge, text);
  }

  /** A misspelt name under `never` could not fail. */
  async #assertTools(names: string[] = []): Promise<void> {
    if (names.length === 0) return;
    const known = [...(await this.#props.stage.gate.offer(this.#session)).agent.tools, ...SYSTEM_TOOL_NAMES];
    const unknown = names.find((name) => !known.includes(name));
    if (unknown === undefined) return;
    const message = `"never" names ${unknown}, which the agent does not have.`;
    throw new ReinsError('input', 'tool_not_assigned', message, suggest(unknown, known, 'Remove it.'));
  }

  async #judge(expectation: string | undefined, reply: string): Promise<Miss[]> {
    const { model } = this.#props;
    if (!expectation || !model) return [];
    const { met, reason } = await judgeReply(model, this.#said, expectation);
    return met ? [] : [{ path: ['reply', 'judge'], message: `The judge says no: ${reason} The reply is:\n${reply}` }];
  }

  #see(call: Call): SeenCall {
    this.#calls.set(call.id, call);
    return { ...call, card: call.card && this.#props.showCard(call.card) };
  }
}
