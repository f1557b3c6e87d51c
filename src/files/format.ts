import { type FileSource, unreadable } from './source.ts';

export type FileFormat = 'csv' | 'xlsx' | 'pdf' | 'docx';

const ZIP = 'PK\x03\x04';
const COMPOUND_FILE = '\xD0\xCF\x11\xE0';
const MARKUP = /^(\xEF\xBB\xBF)?\s*<(\?xml|!doctype|html|head|meta|table)\b/i;
const OTHER_BINARY = /^(.PNG\r\n|\xFF\xD8\xFF|GIF8[79]a|.\x8B.\0|Rar!|7z\xBC\xAF|\{\\rtf)/s;
const SAVE_AGAIN = 'Save it as CSV or XLSX, and attach that.';

/** Goes by the first bytes, since exports are often misnamed. */
export async function formatOf(file: FileSource): Promise<FileFormat> {
  const start = await startOf(file);
  const extension = file.name.split('.').at(-1)?.toLowerCase() ?? '';
  if (start === '') throw unreadable(file, 'file_empty', 'is empty', 'Attach a file that has content.');
  if (start.startsWith('%PDF-')) return 'pdf';
  if (start.startsWith(ZIP)) return extension === 'docx' ? 'docx' : 'xlsx';
  if (start.startsWith(COMPOUND_FILE)) {
    throw extension.endsWith('x')
      ? unreadable(file, 'file_encrypted', 'is encrypted', 'Save a copy without a password, and attach that.')
      : unreadable(file, 'file_unsupported', 'is in an Office 97-2003 format', 'Save it as XLSX, CSV or DOCX.');
  }
  if (MARKUP.test(start)) throw unreadable(file, 'file_unsupported', 'holds HTML or XML, not rows', SAVE_AGAIN);
  if (OTHER_BINARY.test(start)) {
    throw unreadable(file, 'file_unsupported', 'is not a CSV, XLSX, PDF or DOCX file', SAVE_AGAIN);
  }
  if (['xlsx', 'docx', 'pdf'].includes(extension) && start.includes('\0')) {
    throw unreadable(file, 'file_damaged', `is damaged: it does not start as ${extension} files do`, SAVE_AGAIN);
  }
  return 'csv';
}

async function startOf(file: FileSource): Promise<string> {
  for await (const chunk of file.chunks()) return Buffer.from(chunk.subarray(0, 512)).toString('latin1');
  return '';
}
