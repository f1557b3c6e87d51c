import type { Chat } from '../../agent/chat.ts';
import type { Turn } from '../../agent/events.ts';
import { commandLine } from '../../app/settings.ts';
import { toProblem } from '../../core/errors.ts';
import type { Gate } from '../../gate/gate.ts';
import { printCall } from '../call-text.ts';
import type { Invocation } from '../command.ts';
import { styled } from '../text.ts';
import { decide } from './decide.ts';
import { readMessage } from './read-message.ts';
import { type Report, showTranscript, showTurn } from './show.ts';

type Screen = Omit<Invocation, 'args' | 'options'>;

interface Services {
  chat: Chat;
  gate: Gate;
  /** Whether a person is there to decide held calls. */
  attended: boolean;
  /** Whether the conversation is lost when this process ends. */
  temporary?: boolean | undefined;
}

interface Subject {
  userId: string;
  agent: string;
  recordId?: string | undefined;
  conversationId?: string | undefined;
}

/** One conversation in a terminal. Each method gives the exit code. */
export class TerminalChat {
  readonly #screen: Screen;
  readonly #services: Services;
  readonly #subject: Subject & { signal: AbortSignal };

  constructor(screen: Screen, services: Services, subject: Subject) {
    const interruption = new AbortController();
    void screen.interrupted().then(() => interruption.abort());
    this.#screen = screen;
    this.#services = services;
    this.#subject = { ...subject, signal: interruption.signal };
  }

  /** Sends one message or, with none, resumes. */
  async once(text: string | undefined, files: string[]): Promise<number> {
    const report = await this.#follow(await (text === undefined ? this.#resume() : this.#send(text, files)));
    this.#screen.out.result(report);
    this.#sayHowToContinue();
    return report.status === 'error' ? 1 : 0;
  }

  /** Takes messages until the person leaves. `files` go with the first. */
  async converse(heading: string, files: string[]): Promise<number> {
    const { out } = this.#screen;
    const { userId, conversationId, signal } = this.#subject;
    out.print([styled('bold', heading), styled('dim', '\nType /resume after a pause or an error, /exit to leave.')]);
    if (conversationId) {
      showTranscript((await this.#services.chat.history.transcript(userId, conversationId)).items, out);
      await this.#follow(await this.#resume());
    }
    const history: string[] = [];
    while (!signal.aborted) {
      const text = await readMessage(this.#screen, history, signal);
      if (text === undefined || text === '/exit') break;
      if (text === '' || (text === '/resume' && !this.#subject.conversationId)) continue;
      try {
        const turn = await (text === '/resume' ? this.#resume() : this.#send(text, files));
        if (text !== '/resume') files = [];
        await this.#follow(turn);
      } catch (error) {
        out.problem(toProblem(error));
      }
    }
    this.#sayHowToContinue();
    return 0;
  }

  #send(text: string, files: string[]): Promise<Turn> {
    return this.#services.chat.send({ ...this.#subject, text, files });
  }

  #resume(): Promise<Turn> {
    return this.#services.chat.resume({ ...this.#subject, conversationId: this.#subject.conversationId ?? '' });
  }

  /** Shows a turn, and goes on after each pause whose calls all get decided. */
  async #follow(turn: Turn): Promise<Report> {
    const { gate, attended } = this.#services;
    const { out } = this.#screen;
    this.#subject.conversationId = turn.conversationId;
    const report = await showTurn(turn, out);
    if (out.json || report.waiting.length === 0 || report.status === 'error') return report;
    if (!attended) {
      for (const call of report.waiting) printCall(out, call, this.#screen.settings);
      return report;
    }
    const held = report.waiting.filter(({ status }) => status === 'pending');
    const decided = held.length > 0 ? await decide(this.#screen, gate, held, this.#subject.signal) : 0;
    const goesOn = report.status === 'paused' ? decided === report.waiting.length : decided > 0;
    if (goesOn && !this.#subject.signal.aborted) return this.#follow(await this.#resume());
    out.print(styled('dim', 'What is not decided keeps waiting.'));
    return report;
  }

  #sayHowToContinue(): void {
    const { agent, conversationId } = this.#subject;
    const { out, settings } = this.#screen;
    if (!conversationId || out.json || this.#services.temporary) return;
    const command = commandLine(settings, `chat ${agent} --conversation ${conversationId}`);
    out.note(styled('dim', `Continue with "${command}".`));
  }
}
