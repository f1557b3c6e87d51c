import { Readable } from 'node:stream';
import type { Http } from './http.ts';

/** A reply that a browser saves and never shows. Pieces are read as fast as the client takes them. */
export function download(
  c: Http,
  name: string,
  mediaType: string,
  pieces: AsyncIterable<string | Uint8Array>,
): Response {
  const encoded = encodeURIComponent(name).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  const body = Readable.toWeb(Readable.from(pieces, { objectMode: false }));
  return c.body(body as ReadableStream, 200, {
    'Content-Type': mediaType,
    'Content-Disposition': `attachment; filename*=UTF-8''${encoded}`,
  });
}
