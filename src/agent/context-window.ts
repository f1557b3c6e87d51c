import { ReinsError } from '../core/errors.ts';
import type { Entry, EntryBody, Setup, Window } from './entries.ts';

/** Low on purpose: tables of ids and numbers take more tokens than prose does. */
const BYTES_PER_TOKEN = 2.5;
/** The rest of the context is left for the reply. */
const INPUT_SHARE = 0.85;
const FRAMING_BYTES = 100;
const SHORTEST_CLIP = 200;

/** How many bytes of conversation fit beside the prompt and the tools. */
export function roomFor(setup: Setup, contextTokens: number): number {
  return contextTokens * INPUT_SHARE * BYTES_PER_TOKEN - Buffer.byteLength(setup.system + JSON.stringify(setup.tools));
}

/**
 * Chooses what of `entries` the next request carries. Whole exchanges go first, oldest first, until half the room is
 * free, so that the requests after this one share a prefix again. Within the last exchange, tool results are cut.
 */
export function fitWindow(entries: Entry[], { from, dropped }: Window, room: number): Window {
  let kept = entries.filter(({ position }) => position >= from);
  let size = sizeOf(kept);
  if (size <= room) return { from, dropped };

  const exchanges = exchangesOf(kept);
  let gone = 0;
  while (gone < exchanges.length - 1 && size > room / 2) size -= sizeOf(exchanges[gone++] ?? []);
  kept = exchanges.slice(gone).flat();
  const window = { from: kept[0]?.position ?? from, dropped: dropped + gone };
  if (size <= room) return window;

  for (let clip = Math.floor(room); clip >= SHORTEST_CLIP; clip = Math.floor(clip * 0.8)) {
    if (sizeOf(kept, clip) <= room) return { ...window, clip };
  }
  throw tooLong();
}

export function tooLong(): ReinsError {
  return new ReinsError(
    'model',
    'context_exceeded',
    "This message, with the agent's prompt and tools, does not fit the model's context.",
    "Shorten it or attach it as a file. An admin can lower maxTools, or set REINS_MODEL_CONTEXT to the model's size.",
  );
}

export function sizeOf(entries: EntryBody[], clip = Number.POSITIVE_INFINITY): number {
  let size = 0;
  for (const entry of entries) {
    if (entry.type === 'message') {
      size += bytes(entry.text + JSON.stringify(entry.files));
    } else if (entry.type === 'reply') {
      for (const part of entry.parts) size += bytes(part.type === 'tool' ? part.input : part.text);
    } else if (entry.type === 'results' || entry.type === 'outcomes') {
      for (const { text } of entry.results) size += bytes(text.slice(0, clip));
    }
  }
  return size;
}

function bytes(text: string): number {
  return Buffer.byteLength(text) + FRAMING_BYTES;
}

/** An exchange is one of the user's messages and all that follows it, so a call is never parted from its result. */
function exchangesOf(entries: Entry[]): Entry[][] {
  const exchanges: Entry[][] = [];
  for (const entry of entries) {
    if (entry.type === 'message') exchanges.push([entry]);
    else exchanges.at(-1)?.push(entry);
  }
  return exchanges;
}
