export type { AgentTools, Library, LibraryOptions, User } from './app/library/types.ts';
export type { Call, CallStatus } from './core/call.ts';
export type { Card } from './core/card.ts';
export { type Problem, ReinsError } from './core/errors.ts';
export { inEnglish } from './core/phrase.ts';

import { openLibrary } from './app/library/library.ts';
import type { Library, LibraryOptions } from './app/library/types.ts';

/** Opens the same home that the `reins` command uses. It asks nothing of the org until someone signs in. */
export const open: (options?: LibraryOptions) => Promise<Library> = openLibrary;
