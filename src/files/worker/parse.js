import { parentPort, workerData } from 'node:worker_threads';
import { Fault, openArchive } from './archive.js';

/** @type {{ format: 'xlsx' | 'pdf' | 'docx', bytes: Uint8Array, maxUnpackedBytes: number }} */
const { format, bytes, maxUnpackedBytes } = workerData;

/** Each loads its library first, so that a broken installation is not reported as a damaged file. */
const LOADERS = {
  async xlsx() {
    const { readWorkbook } = await import('./workbook.js');
    return async () => readWorkbook(openArchive(bytes, maxUnpackedBytes, 'xl/workbook.xml'));
  },
  async docx() {
    const { default: mammoth } = await import('mammoth');
    return async () => {
      openArchive(bytes, maxUnpackedBytes, '[Content_Types].xml')('word/document.xml');
      return (await mammoth.extractRawText({ buffer: Buffer.from(bytes) })).value;
    };
  },
  async pdf() {
    const { extractText, getDocumentProxy } = await import('unpdf');
    return async () => {
      const document = await getDocumentProxy(bytes, { verbosity: 0, stopAtErrors: true });
      return (await extractText(document)).text.join('\n\n');
    };
  },
};

/** @param {Error} error */
function faultOf(error) {
  if (error instanceof Fault) return error.message;
  return error.name === 'PasswordException' ? 'file_encrypted' : 'file_damaged';
}

const parse = await LOADERS[format]();
const reply = await parse().then(
  (parsed) => ({ parsed }),
  (error) => ({ fault: faultOf(error) }),
);
parentPort?.postMessage(reply);
