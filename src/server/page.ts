import { html, raw } from 'hono/html';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { newSecret } from './auth/secret.ts';
import { contentPolicy } from './headers.ts';
import type { Http } from './services.ts';

const STYLE = `:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
main { max-width: 30rem; margin: 18vh auto 0; padding: 0 1.5rem }
button { font: inherit; padding: 0.5rem 1.5rem; cursor: pointer }`;

/** A plain page, for the steps of signing in. Build `content` with `html`, which escapes its values. */
export async function page(
  c: Http,
  title: string,
  content: ReturnType<typeof html>,
  status: ContentfulStatusCode = 200,
): Promise<Response> {
  const nonce = newSecret('');
  c.header('Content-Security-Policy', contentPolicy(nonce));
  const document = await html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${title}</title>
<style nonce="${nonce}">${raw(STYLE)}</style>
<main><h1>${title}</h1>${content}</main>
</html>`;
  return c.html(document, status);
}
