import { isAscii } from 'node:buffer';
import { setImmediate as nextTurn } from 'node:timers/promises';
import chardet from 'chardet';
import iconv, { type Encoding } from 'iconv-lite';
import type { FileSource } from './source.ts';

const PIECE_BYTES = 64 * 1024;
const SAMPLE_BYTES = 32 * 1024;

/** Returns a function that streams the file's text in small pieces, as often as it is called. */
export async function openText(file: FileSource): Promise<() => AsyncIterable<string>> {
  const encoding = chardet.detect(await linesBeyondAscii(file)) as Encoding;
  return async function* () {
    const decoder = iconv.getDecoder(encoding);
    for await (const piece of pieces(file)) yield decoder.write(piece);
    yield decoder.end() ?? '';
  };
}

/** The sample to detect from. Plain lines say nothing about an encoding, and the first accent may come very late. */
async function linesBeyondAscii(file: FileSource): Promise<Buffer> {
  let sample = '';
  for await (const piece of pieces(file)) {
    if (isAscii(piece)) continue;
    const lines = piece.toString('latin1').split(/(?<=\n)/);
    sample += lines.filter((line) => /[\x80-\xff]/.test(line)).join('');
    if (sample.length >= SAMPLE_BYTES) break;
  }
  // chardet is sure of UTF-8 only from four characters beyond ASCII, and a file may have just one.
  return Buffer.from(sample.length < SAMPLE_BYTES ? sample.repeat(4) : sample, 'latin1');
}

async function* pieces(file: FileSource): AsyncIterable<Buffer> {
  for await (const chunk of file.chunks()) {
    const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
      yield bytes.subarray(at, at + PIECE_BYTES);
      await nextTurn();
    }
  }
}
