import { apexClass } from './apex-class/kind.ts';
import { ACTION_TOOLS } from './built-in/actions/list.ts';
import { READ_TOOLS } from './built-in/reads/list.ts';
import { fileMapping } from './file-mapping/kind.ts';
import { flow } from './flow/kind.ts';
import type { BuiltIn, Kind } from './kind.ts';
import { mcp } from './mcp/kind.ts';
import { promptTemplate } from './prompt-template/kind.ts';
import { recordAction } from './record-action/kind.ts';
import { soqlTemplate } from './soql-template/kind.ts';

/** Every kind of tool that an admin can build. A new kind is one folder and one line here. */
export const KINDS: readonly Kind[] = [soqlTemplate, recordAction, apexClass, flow, promptTemplate, fileMapping, mcp];

export const BUILT_INS: readonly BuiltIn[] = [...READ_TOOLS, ...ACTION_TOOLS];
