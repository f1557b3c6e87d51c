import { stringify } from 'yaml';
import { type Entry, type FileNote, resultsIn, type ToolResult, textOf } from '../../agent/entries.ts';
import { History } from '../../agent/history.ts';
import type { Call } from '../../core/call.ts';
import type { JsonObject } from '../../core/json.ts';
import { SYSTEM_TOOL_NAMES } from '../../definitions/system-tools.ts';
import { lastKnownUser } from '../../gate/users.ts';
import type { Reins } from '../reins.ts';
import { type AnswerExpectation, CASE_USERS, type Case, type Step, type WrittenCase } from './case.ts';
import { mapTexts } from './references.ts';
import { idsIn, StandInRecords } from './stand-in-records.ts';

export const HOLDS_REAL_TEXT =
  'This holds real text from the conversation and its records. Read it before you commit or share it.';

/**
 * A conversation as YAML: a case that sends its messages, and one that makes its calls with no model. It is for
 * whoever may read the conversation, and its records are read as that person.
 */
export async function conversationAsCases(
  { store, gate }: Pick<Reins, 'store' | 'gate'>,
  readerId: string,
  conversationId: string,
): Promise<string> {
  const { conversation, entries, calls } = await new History(store, gate).timeline(readerId, conversationId);
  const { userId, agent, recordId, title, createdAt } = conversation;
  const username = (await lastKnownUser(store.db, userId))?.username;
  const user = CASE_USERS.find((name) => username === `${name}@practice.example`) ?? 'admin';
  const messages = entries.filter((entry) => entry.type === 'message');
  const made = Object.values(calls).filter(({ tool }) => !SYSTEM_TOOL_NAMES.some((name) => name === tool));

  const said = messages.map(({ text }) => text);
  const text = [...said, ...resultsIn(entries).map((result) => result.text)].join('\n');
  const named = new StandInRecords(await gate.reader(readerId), { text, calls: made, userId, user });
  // A record's own time of creation is in whole seconds.
  const begun = Math.floor(Date.parse(createdAt) / 1000) * 1000;
  for (const id of idsIn([recordId ?? '', said, made.map(({ args }) => args)])) await named.add(id, begun);

  const writer = new StepWriter(
    named,
    user,
    made,
    messages.flatMap(({ files }) => files),
  );
  const shared = {
    agent,
    user,
    ...(Object.keys(named.records).length > 0 && { records: named.records }),
    ...(recordId && named.covers(recordId) && { context: named.write(recordId) }),
  };
  const cases: WrittenCase[] = [
    { case: title, ...shared, steps: writer.spoken(entries) },
    { case: `${title} (its calls, with no model)`, ...shared, steps: writer.direct(entries) },
  ];
  const documents = cases.filter(({ steps }) => steps.length > 0);
  return `# ${HOLDS_REAL_TEXT}\n${documents.map((each) => stringify(each, { lineWidth: 120 })).join('---\n')}`;
}

class StepWriter {
  readonly #named: StandInRecords;
  readonly #user: Case['user'];
  readonly #calls: Map<string, Call>;
  readonly #files: FileNote[];

  constructor(named: StandInRecords, user: Case['user'], calls: Call[], files: FileNote[]) {
    this.#named = named;
    this.#user = user;
    this.#calls = new Map(calls.map((call) => [call.id, call]));
    this.#files = files;
  }

  /** Each message and decision, expecting the calls that followed it, and a reply to the same effect. */
  spoken(entries: Entry[]): Step[] {
    const steps: Step[] = [];
    let expect: AnswerExpectation = {};
    for (const entry of entries) {
      if (entry.type === 'message') {
        const file = entry.files[0]?.name;
        expect = { tools: [] };
        steps.push({ message: this.#named.write(entry.text) || 'Here is the file.', ...(file && { file }), expect });
      } else if (entry.type === 'outcomes') {
        const decisions = entry.results.flatMap((result) => this.#decision(result.callId, result.status));
        steps.push(...decisions);
        expect = decisions.at(-1)?.expect ?? expect;
      } else if (entry.type === 'results') {
        const includes = [...(expect.includes ?? []), ...entry.results.flatMap((result) => this.#expected(result))];
        if (includes.length > 0) Object.assign(expect, { tools: undefined, includes });
      } else if (entry.type === 'reply' && entry.parts.every(({ type }) => type !== 'tool')) {
        const reply = textOf(entry.parts).trim();
        if (reply) expect.reply = { judge: this.#named.write(`Says much the same as this: ${reply}`) };
      }
    }
    return steps;
  }

  /** The calls up to the first that needs a record which the case cannot name. */
  direct(entries: Entry[]): Step[] {
    const steps: Step[] = [];
    for (const { callId, status } of resultsIn(entries.filter(({ type }) => type === 'results'))) {
      const call = this.#calls.get(callId);
      if (!call) continue;
      const { file: handle, cursor, ...args } = argumentsOf(call);
      if (cursor) continue;
      if (!this.#named.covers(args)) break;
      const file = this.#files.find((each) => each.handle === handle)?.name;
      const error = status === call.status ? call.error?.code : undefined;
      steps.push({ call: call.tool, args: this.#written(args), ...(file && { file }), expect: { status, error } });
      if (status !== 'pending') continue;
      const decision = this.#decision(callId, call.status);
      if (decision.length === 0) break;
      steps.push(...decision);
    }
    return steps;
  }

  /** A model may word a search in many ways, so only an action's arguments are expected. */
  #expected({ callId, status }: ToolResult): NonNullable<AnswerExpectation['includes']> {
    const call = this.#calls.get(callId);
    if (!call) return [];
    if (call.category === 'read') return status === 'succeeded' ? [call.tool] : [];
    const lasting = Object.entries(argumentsOf(call)).filter(
      ([key, value]) => key !== 'file' && this.#named.covers(value),
    );
    return [{ tool: call.tool, args: this.#written(Object.fromEntries(lasting)), status }];
  }

  #decision(callId: string, status: Call['status']): Extract<Step, { approve: string } | { deny: string }>[] {
    const call = this.#calls.get(callId);
    if (!call?.decidedBy || status !== call.status) return [];
    const other = this.#user === 'admin' ? 'support' : 'admin';
    const by = call.decidedBy === call.userId ? this.#user : other;
    return [status === 'denied' ? { deny: by, expect: { status } } : { approve: by, expect: { status } }];
  }

  #written(args: JsonObject): JsonObject {
    return mapTexts(args, (text) => this.#named.write(text));
  }
}

function argumentsOf({ args }: Call): JsonObject {
  return args instanceof Object && !Array.isArray(args) ? args : {};
}
