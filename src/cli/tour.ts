import type { Reins, SignedIn } from '../app/reins.ts';
import type { Call } from '../core/call.ts';
import { ReinsError } from '../core/errors.ts';
import { listAudit } from '../store/audit-list.ts';
import { verifyAudit } from '../store/audit-verify.ts';
import { approveAndWait, confirm } from './approval.ts';
import { statusText } from './call-text.ts';
import { cardText } from './card.ts';
import type { Invocation } from './command.ts';
import { aligned, lines, styled, table } from './text.ts';

export const DEMO_AGENT = 'support';

const NO_MODEL = lines([
  'No model is set, so this tour calls the tools directly, as a model would. To chat instead, start it with one of:',
  '  REINS_MODEL=anthropic:NAME ANTHROPIC_API_KEY=… npm start',
  '  REINS_MODEL=openai:NAME OPENAI_API_KEY=… npm start',
  '  REINS_MODEL=compatible:NAME REINS_MODEL_URL=http://127.0.0.1:11434/v1 npm start',
]);

const NEXT_STEPS = lines([
  '  demo/agents/support.yaml   the agent and tools that you just used',
  '  docs/cli.md                the same job, one command at a time',
  '  docs/mcp.md                the same tools in an MCP client',
]);

/** The main job, without a model: read, propose a change, decide, and look at the audit. Every call is a real one. */
export async function playTour(reins: Reins & SignedIn, invocation: Invocation, attended: boolean): Promise<number> {
  const { store, user } = reins;
  const { env, out } = invocation;
  const tour = new Tour(reins, invocation, attended);
  out.print([
    styled('bold', 'Reins demo'),
    `: ${user.org.name}, a practice org on this machine. No real data is involved.`,
  ]);
  out.print(`You are ${user.name}, using the agent "${DEMO_AGENT}".\n`);
  out.print(env.REINS_MODEL ? 'There is no terminal to chat in, so this tour calls the tools directly.' : NO_MODEL);

  tour.step('Reads run at once, as you, through queries that an admin fixed.');
  const account = firstId(await tour.call('find_accounts', { name: "O'Brien" }), '001');
  const cases = await tour.call('open_cases', { account_id: account });

  tour.step('A change is held. Nothing reaches Salesforce until you approve its card.');
  const decided = await tour.decide(
    await tour.call('update_case_status', { id: firstId(cases, '500'), Status: 'Closed' }),
  );
  await tour.call('open_cases', { account_id: account });

  tour.step('An agent has only the tools that it was given, whatever its user may do.');
  await tour.call('delete_records', { ids: [account] });

  tour.step('All of it is in the audit trail, newest first.');
  const entries = await listAudit(store, { limit: 50 });
  const rows = entries.flatMap(({ seq, type, username, tool, callId }) =>
    callId ? [[`${seq}`, type, tool ?? '', username ?? '']] : [],
  );
  out.print(table(['No.', 'What', 'Tool', 'Who'], rows));
  const audit = await verifyAudit(store);
  out.print(audit.intact ? 'Its hash chain is intact.' : styled('red', audit.reason));

  out.result({ calls: tour.calls, audit }, ['\n', styled('bold', 'Where to go next'), '\n', NEXT_STEPS]);
  return audit.intact && (decided.status === 'succeeded' || decided.status === 'denied') ? 0 : 1;
}

class Tour {
  readonly calls: Call[] = [];
  readonly #reins: Reins & SignedIn;
  readonly #invocation: Invocation;
  readonly #attended: boolean;
  #steps = 0;

  constructor(reins: Reins & SignedIn, invocation: Invocation, attended: boolean) {
    this.#reins = reins;
    this.#invocation = invocation;
    this.#attended = attended;
  }

  step(title: string): void {
    this.#invocation.out.print(styled('bold', `\n${++this.#steps}. ${title}`));
  }

  async call(tool: string, args: object): Promise<Call> {
    const { gate, user } = this.#reins;
    this.#invocation.out.print(['\n', styled('cyan', `> ${tool}`), styled('dim', ` ${JSON.stringify(args)}`)]);
    return this.#show(await gate.call({ userId: user.id, agent: DEMO_AGENT, channel: 'cli', tool, args }));
  }

  async decide(held: Call): Promise<Call> {
    const { gate, user } = this.#reins;
    const { out } = this.#invocation;
    if (!this.#attended)
      out.print(`No terminal is attached, so the tour approves this as the demo's user, ${user.name}.`);
    const approved = !this.#attended || (await confirm(this.#invocation, 'Approve this change?'));
    out.print();
    return this.#show(await (approved ? approveAndWait(gate, user.id, held, out) : gate.deny(user.id, held.id)));
  }

  #show(call: Call): Call {
    const { status, card, text } = call;
    const outcome = status === 'succeeded' ? aligned(text) : [statusText(status), ' ', aligned(text)];
    this.#invocation.out.print(status === 'pending' && card ? cardText(card) : outcome);
    this.calls.push(call);
    return call;
  }
}

function firstId({ tool, text }: Call, keyPrefix: string): string {
  const id = new RegExp(`\\b${keyPrefix}\\w{12,15}\\b`).exec(text)?.[0];
  if (id) return id;
  throw new ReinsError(
    'reins',
    'demo_changed',
    `The tour needs a record from ${tool}, and got none.`,
    'Undo any edits under demo/.',
  );
}
