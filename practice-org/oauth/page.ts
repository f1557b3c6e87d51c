import { html, raw } from 'hono/html';
import type { Reply } from '../rest/route.ts';
import type { OrgUser } from '../schema/model.ts';
import type { OrgModel } from '../schema/org-model.ts';
import type { App } from './apps.ts';

const STYLE = `
  :root { color-scheme: light dark; --page: #f3f5f9; --card: #fff; --line: #d9dee7; --soft: #525c6b; --accent: #0b5cab }
  @media (prefers-color-scheme: dark) {
    :root { --page: #14171c; --card: #1e232b; --line: #39414e; --soft: #a7b0be; --accent: #7db8f5 }
  }
  * { box-sizing: border-box }
  body { margin: 0; min-height: 100vh; display: grid; place-items: center; padding: 1rem; background: var(--page);
    font: 1rem/1.45 system-ui, sans-serif }
  main { width: min(100%, 28rem); padding: 2rem; border: 1px solid var(--line); border-radius: 1rem; background: var(--card) }
  h1 { margin: .25rem 0 .5rem; font-size: 1.4rem }
  p { margin: 0 0 1.25rem; color: var(--soft) }
  p.badge { margin: 0; color: var(--accent); font-size: .8rem; font-weight: 600; letter-spacing: .06em; text-transform: uppercase }
  form { display: grid; gap: .6rem }
  button { display: flex; gap: .9rem; align-items: center; padding: .7rem .9rem; border: 1px solid var(--line);
    border-radius: .6rem; background: none; color: inherit; font: inherit; text-align: left; cursor: pointer }
  button:hover, button:focus-visible { border-color: var(--accent); outline: 1px solid var(--accent) }
  button.cancel { justify-content: center; border-color: transparent; color: var(--soft) }
  small { display: block; color: var(--soft); overflow-wrap: anywhere }
  .initials { flex: none; display: grid; place-items: center; width: 2.5rem; height: 2.5rem; border-radius: 50%;
    background: var(--accent); color: var(--card); font-weight: 600 }`;

export function signInPage({ name, users }: OrgModel, app: App): Reply {
  const page = html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sign in to the practice org</title>
<link rel="icon" href="data:,">
<style>${raw(STYLE)}</style>
<main>
  <p class="badge">Practice org</p>
  <h1>Sign in to ${name}</h1>
  <p>${app.label} will act as the user you choose. They are fictional, and need no password.</p>
  <form method="post">
    ${Object.values(users).map(choice)}
    <button class="cancel">Cancel</button>
  </form>
</main>
</html>`;
  const headers = {
    'Content-Type': 'text/html;charset=UTF-8',
    'Content-Security-Policy': "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'",
    'Cache-Control': 'no-store',
  };
  return { status: 200, headers, body: String(page) };
}

function choice({ key, name, profileName }: OrgUser): ReturnType<typeof html> {
  const initials = name.split(' ').map((word) => [...word][0]);
  return html`<button name="user" value="${key}">
    <span class="initials" aria-hidden="true">${initials.slice(0, 2)}</span>
    <span><strong>${name}</strong><small>${key} · ${profileName}</small></span>
  </button>`;
}
