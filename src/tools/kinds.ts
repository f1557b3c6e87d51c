import type { BuiltIn, Kind } from './kind.ts';

/** Every kind of tool that an admin can build. A new kind is one folder and one line here. */
export const KINDS: readonly Kind[] = [];

export const BUILT_INS: readonly BuiltIn[] = [];
