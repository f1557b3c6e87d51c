import type { JsonObject } from '../core/json.ts';
import type { Attachment } from '../store/attachments.ts';
import type { RunContext } from './kind.ts';

/** The arguments of every tool that takes an attachment. Only `file` is required. */
export const FILE_PROPERTIES: Record<string, JsonObject> = {
  file: { type: 'string', description: 'Handle of the attached file' },
  sheet: { type: 'string', description: 'To choose one sheet of a workbook' },
};

export async function fileIn(
  args: JsonObject,
  context: RunContext,
): Promise<{ file: Attachment; sheet: string | undefined }> {
  return { file: await context.attachment(String(args.file)), sheet: args.sheet ? String(args.sheet) : undefined };
}
