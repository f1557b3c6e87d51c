import type { Call } from '../core/call.ts';
import type { Problem } from '../core/errors.ts';
import type { Json } from '../core/json.ts';
import type { Notice } from './entries.ts';

/** How a turn ended. `paused` lists the calls to decide before `resume`; `done`, any that earlier messages left. */
export type TurnEnd = { type: 'paused' | 'done'; waiting: Call[] } | { type: 'error'; error: Problem };

/** Plain JSON. `id` pairs a tool's start with its call. The last event is a `TurnEnd`, sent once all is on disk. */
export type TurnEvent =
  | { type: 'text'; delta: string }
  | { type: 'tool-started'; id: string; tool: string; args: Json }
  | { type: 'call'; id: string; call: Call }
  | Notice
  | TurnEnd;

export type Emit = (event: TurnEvent) => void;

/** A turn runs to its end whether or not anyone reads its events, so it outlives a client that goes away. */
export interface Turn extends AsyncIterable<TurnEvent> {
  conversationId: string;
}
