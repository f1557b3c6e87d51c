import type { Writable } from 'node:stream';
import type { WriteStream } from 'node:tty';
import type { Problem } from '../core/errors.ts';
import { printable, render, styled, type Text } from './text.ts';

export type OutputStream = Writable & Partial<Pick<WriteStream, 'isTTY' | 'columns' | 'hasColors'>>;

const CLEAR_LINE = '\r\x1b[2K';

/** All that a command prints. With `--json`, standard output gets the first result and nothing else. */
export class Output {
  readonly json: boolean;
  /** Whether standard output is a screen, and not a pipe or a file. */
  readonly onScreen: boolean;
  readonly #stdout: OutputStream;
  readonly #stderr: OutputStream;
  #answered = false;
  #progressShown = false;

  constructor(stdout: OutputStream, stderr: OutputStream, json: boolean) {
    this.#stdout = stdout;
    this.#stderr = stderr;
    this.json = json;
    this.onScreen = stdout.isTTY ?? false;
  }

  /** The command's answer: `value` on one line with `--json`, and otherwise `text`. */
  result(value: unknown, text: Text = []): void {
    if (!this.json) {
      if (render(text, false) !== '') this.print(text);
    } else {
      this.#send(this.#answered ? this.#stderr : this.#stdout, `${printable(JSON.stringify(value))}\n`);
    }
    this.#answered = true;
  }

  /** A line for a person. It moves to standard error with `--json`. */
  print(text: Text = ''): void {
    this.write([text, '\n']);
  }

  /** As `print`, without ending the line: for text that streams. */
  write(text: Text): void {
    this.#show(this.json ? this.#stderr : this.#stdout, text);
  }

  /** A line on standard error, for what is not part of the answer. */
  note(text: Text): void {
    this.#show(this.#stderr, [text, '\n']);
  }

  /** A passing line, which the next output replaces. Only a terminal gets it. */
  progress(text: Text): void {
    if (!this.#stderr.isTTY) return;
    this.#show(this.#stderr, text);
    this.#progressShown = true;
  }

  problem(problem: Problem): void {
    if (this.json) {
      this.result({ error: problem });
      return;
    }
    this.note([styled(['red', 'bold'], 'Error: '), problem.message, styled('dim', ` (${problem.code})`)]);
    if (problem.next) this.note(problem.next);
  }

  #show(stream: OutputStream, text: Text): void {
    this.#send(stream, render(text, stream.hasColors?.() ?? false));
  }

  #send(stream: OutputStream, text: string): void {
    if (this.#progressShown) this.#stderr.write(CLEAR_LINE);
    this.#progressShown = false;
    stream.write(text);
  }
}
