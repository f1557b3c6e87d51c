import { buffer } from 'node:stream/consumers';
import { Worker } from 'node:worker_threads';
import { SECOND } from '../core/clock.ts';
import type { ReinsError } from '../core/errors.ts';
import { type FileSource, unreadable } from './source.ts';

const MEGABYTE = 1024 * 1024;
const MAX_MEGABYTES = 50;
const MAX_UNPACKED_MEGABYTES = 300;
const MAX_SECONDS = 30;
const MAX_HEAP_MEGABYTES = 512;

export interface WorkbookSheet {
  name: string;
  hidden: boolean;
  /** Each is a `Row[]` as JSON, which takes far less memory than the rows would. */
  pages: string[];
}

interface Parsed {
  xlsx: WorkbookSheet[];
  pdf: string;
  docx: string;
}

const SPLIT = 'Split it, or save its rows as CSV.';
const FAULTS = {
  file_too_large: [`is larger than ${MAX_MEGABYTES} MB, the limit for XLSX, PDF and DOCX`, SPLIT],
  file_inflates: [`unpacks to more than ${MAX_UNPACKED_MEGABYTES} MB`, SPLIT],
  file_too_many_cells: ['spans more than 20 million cells', SPLIT],
  file_too_slow: [`takes more than ${MAX_SECONDS} seconds to read`, SPLIT],
  file_too_complex: [`needs more than ${MAX_HEAP_MEGABYTES} MB of memory to read`, SPLIT],
  file_encrypted: ['is encrypted', 'Save a copy without a password, and attach that.'],
  file_unsupported: ['is an archive, but not an XLSX or DOCX file', 'Save it as CSV or XLSX, and attach that.'],
  file_damaged: ['is damaged or incomplete', 'Open it, save a new copy, and attach that.'],
} as const;
type Fault = keyof typeof FAULTS;

let turn: Promise<unknown> = Promise.resolve();

/** Parses in a thread with limits on time and memory. One file is parsed at a time, so the limits do not add up. */
export function parseInWorker<Format extends keyof Parsed>(file: FileSource, format: Format): Promise<Parsed[Format]> {
  if (file.size > MAX_MEGABYTES * MEGABYTE) return Promise.reject(refusal(file, 'file_too_large'));
  const parsed = turn.then(() => parse(file, format));
  turn = parsed.then(forget, forget);
  return parsed;
}

function forget(): void {}

async function parse<Format extends keyof Parsed>(file: FileSource, format: Format): Promise<Parsed[Format]> {
  const bytes = new Uint8Array(await buffer(file.chunks()));
  // Plain JavaScript, so that Node can start it from source too. The build puts it at the same relative path.
  const worker = new Worker(new URL('./worker/parse.js', import.meta.url), {
    workerData: { format, bytes, maxUnpackedBytes: MAX_UNPACKED_MEGABYTES * MEGABYTE },
    transferList: [bytes.buffer],
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MEGABYTES },
    execArgv: [],
    // A parser's warnings must not reach standard output, which may carry JSON or MCP.
    stdout: true,
  });
  let watch: NodeJS.Timeout | undefined;
  try {
    return await new Promise((resolve, reject) => {
      const refuse = (fault: Fault): void => reject(refusal(file, fault));
      watch = watchLimits(refuse);
      worker.on('message', ({ parsed, fault }) => (fault ? refuse(fault) : resolve(parsed)));
      worker.on('error', (error: NodeJS.ErrnoException) =>
        error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? refuse('file_too_complex') : reject(error),
      );
      worker.on('exit', () => refuse('file_damaged'));
    });
  } finally {
    clearInterval(watch);
    await worker.terminate();
  }
}

/** A worker's heap limit does not cover buffers, which a PDF's streams inflate into, so the process is watched too. */
function watchLimits(refuse: (fault: Fault) => void): NodeJS.Timeout {
  const deadline = performance.now() + MAX_SECONDS * SECOND;
  const ceiling = process.memoryUsage.rss() + 1.5 * MAX_HEAP_MEGABYTES * MEGABYTE;
  return setInterval(() => {
    if (performance.now() > deadline) refuse('file_too_slow');
    else if (process.memoryUsage.rss() > ceiling) refuse('file_too_complex');
  }, 100);
}

function refusal(file: FileSource, fault: Fault): ReinsError {
  const [cause, next] = FAULTS[fault];
  return unreadable(file, fault, cause, next);
}
