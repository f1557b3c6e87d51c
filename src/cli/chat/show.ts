import type { Notice } from '../../agent/entries.ts';
import type { Turn, TurnEnd } from '../../agent/events.ts';
import type { TranscriptItem } from '../../agent/history.ts';
import { type Call, isError } from '../../core/call.ts';
import type { Problem } from '../../core/errors.ts';
import { statusText } from '../call-text.ts';
import type { Output } from '../output.ts';
import { styled, type Text } from '../text.ts';

const LONGEST_DETAIL = 100;

/** A turn as `--json` prints it. */
export interface Report {
  conversationId: string;
  status: TurnEnd['type'];
  text: string;
  calls: Call[];
  waiting: Call[];
  notices: Omit<Notice, 'type'>[];
  error?: Problem;
}

/** Streams a turn to the person, unless the output is JSON. Standard output gets the model's words alone. */
export async function showTurn(turn: Turn, out: Output): Promise<Report> {
  const { conversationId } = turn;
  const report: Report = { conversationId, status: 'done', text: '', calls: [], waiting: [], notices: [] };
  const screen = out.json ? undefined : out;
  let midLine = false;
  screen?.progress(styled('dim', 'Thinking…'));
  for await (const event of turn) {
    if (event.type === 'text') {
      screen?.write(event.delta);
      report.text += midLine || report.text === '' ? event.delta : `\n${event.delta}`;
      midLine = true;
      continue;
    }
    if (midLine) screen?.print();
    midLine = false;
    if (event.type === 'tool-started') {
      screen?.progress(styled('dim', `  ${oneLine(event.tool)}…`));
    } else if (event.type === 'call') {
      report.calls.push(event.call);
      screen?.note(callLine(event.call));
      screen?.progress(styled('dim', 'Thinking…'));
    } else if (event.type === 'notice') {
      report.notices.push({ code: event.code, text: event.text });
      screen?.note(styled('yellow', event.text));
    } else if (event.type === 'error') {
      Object.assign(report, { status: event.type, error: event.error });
      screen?.problem(event.error);
    } else {
      Object.assign(report, { status: event.type, waiting: event.waiting });
    }
  }
  screen?.write('');
  return report;
}

export function showTranscript(items: TranscriptItem[], out: Output): void {
  for (const item of items) {
    if (item.type === 'user') out.print(`\n> ${item.text}`);
    else if (item.type === 'call') out.print(callLine(item.call));
    else if (item.type === 'error') out.print(styled('red', item.error.message));
    else out.print(item.type === 'notice' ? styled('yellow', item.text) : item.text);
  }
}

function callLine({ tool, status, args, error, id }: Call): Text {
  const detail = isError(status) && error ? `${error.message} (call ${id})` : oneLine(JSON.stringify(args));
  return ['  ', oneLine(tool), ' ', statusText(status), styled('dim', `  ${detail.replace(/\s+/g, ' ')}`)];
}

function oneLine(text: string): string {
  const line = text.replace(/\s+/g, ' ');
  return line.length > LONGEST_DETAIL ? `${line.slice(0, LONGEST_DETAIL)}…` : line;
}
