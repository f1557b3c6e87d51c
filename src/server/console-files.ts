import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { serveStatic } from '@hono/node-server/serve-static';
import { newSecret } from './auth/secret.ts';
import { contentPolicy } from './headers.ts';
import type { Http } from './http.ts';

/** Where index.html holds this, it gets the nonce that its styles need. Vite puts it there as `html.cspNonce`. */
const NONCE_SLOT = '__CSP_NONCE__';

/** Addresses that are never a page of the console. */
const RESERVED = /^\/(api|auth|mcp|oauth|assets|\.well-known)(\/|$)|\.\w+$/;

/** Serves a built console: its files, and index.html for each address that its own router may know. */
export function consoleFiles(folder: string): (c: Http) => Promise<Response | undefined> {
  const index = join(folder, 'index.html');
  if (!existsSync(index)) return async () => undefined;
  const files = serveStatic({
    root: folder,
    precompressed: true,
    // The names under assets/ hold a hash of their content.
    onFound: (_, c) =>
      c.header('Cache-Control', c.req.path.startsWith('/assets/') ? 'public, max-age=31536000, immutable' : 'no-cache'),
  });
  return async (c) => {
    const { method, path } = c.req;
    if (method !== 'GET' && method !== 'HEAD') return undefined;
    if (RESERVED.test(path) && path !== '/index.html') return (await files(c, async () => {})) ?? undefined;
    const nonce = newSecret('');
    c.header('Content-Security-Policy', contentPolicy(nonce));
    return c.html((await readFile(index, 'utf8')).replaceAll(NONCE_SLOT, nonce));
  };
}
