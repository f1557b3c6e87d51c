import { html, raw } from 'hono/html';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { newSecret } from './auth/secret.ts';
import { contentPolicy } from './headers.ts';
import type { Http } from './http.ts';

const STYLE = `:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif;
  --back: #f7f5ef; --card: #fff; --text: #1c1f1e; --faint: #5c625f; --line: #dcd8cc; --accent: #1c5a48; --on-accent: #fff }
@media (prefers-color-scheme: dark) { :root {
  --back: #131615; --card: #1c201f; --text: #e9ebe9; --faint: #a2aaa6; --line: #343a38; --accent: #86c4a7; --on-accent: #0d1f1a } }
body { margin: 0; padding: 10vh 1rem 2rem; background: var(--back); color: var(--text); overflow-wrap: anywhere }
main { max-width: 28rem; margin: auto; padding: 2rem; background: var(--card); border: 1px solid var(--line); border-radius: 14px }
main::before { content: 'Reins'; color: var(--accent); font-weight: 700; letter-spacing: 0.02em }
h1 { margin: 0.5rem 0 1rem; font-size: 1.5rem; line-height: 1.25 }
h2 { margin: 1.25rem 0 0.5rem; font-size: 0.9rem }
a { color: var(--accent) }
small, dt { color: var(--faint); font-size: 0.85rem }
dl { display: grid; grid-template-columns: max-content 1fr; align-items: baseline; gap: 0.4rem 1rem; padding: 1rem 0; border-block: 1px solid var(--line) }
dd { margin: 0 }
.tags { display: flex; flex-wrap: wrap; gap: 0.35rem; margin: 0 0 1rem; padding: 0; list-style: none }
.tags li { padding: 0.15rem 0.5rem; border-radius: 6px; background: var(--back); font: 0.8rem/1.5 ui-monospace, monospace }
form { display: flex; gap: 0.75rem; margin-top: 1.5rem }
button { flex: 1; padding: 0.6rem 1.5rem; border: 1px solid var(--accent); border-radius: 8px; background: var(--accent); color: var(--on-accent); font: inherit; font-weight: 600; cursor: pointer }
button.quiet { border-color: var(--line); background: none; color: inherit }`;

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
