import type { Incoming, Reply } from '../rest/route.ts';
import { type App, findApp } from './apps.ts';
import { grantsOf, newSecret } from './grants.ts';
import { signInPage } from './page.ts';

const CODE_LIFETIME_MS = 15 * 60_000;

/** A GET shows the sign-in page, whose form posts the chosen user to the same address. */
export function authorize({ org, method, query, body }: Incoming): Reply {
  const app = findApp(org, query.get('client_id'));
  const redirectUri = query.get('redirect_uri') ?? '';
  if (!app) return refuse('invalid_client_id', 'client identifier invalid');
  if (!app.allowsCallback(redirectUri)) return refuse('redirect_uri_mismatch', 'redirect_uri must match configuration');

  const back = (fields: Record<string, string>): Reply => redirect(redirectUri, fields, query.get('state'));
  const scopes = query.get('scope')?.match(/\S+/g) ?? app.scopes;
  const fault = faultIn(query, app, scopes);
  if (fault) return back(fault);
  if (method === 'GET') return signInPage(org.model, app);

  const chosen = new URLSearchParams(body.toString()).get('user');
  const user = Object.values(org.model.users).find(({ key }) => key === chosen);
  if (!user) return back({ error: 'access_denied', error_description: 'end-user denied authorization' });
  const code = `aPrx${newSecret()}`;
  grantsOf(org).codes.set(code, {
    grant: { app, user, scopes },
    redirectUri,
    challenge: query.get('code_challenge'),
    expiresAt: Date.now() + CODE_LIFETIME_MS,
  });
  return back({ code });
}

function faultIn(query: URLSearchParams, app: App, scopes: string[]): Record<string, string> | undefined {
  if (query.get('response_type') !== 'code') {
    return { error: 'unsupported_response_type', error_description: 'response type not supported' };
  }
  if (app.needsPkce && !query.get('code_challenge')) {
    return { error: 'invalid_request', error_description: 'missing required code challenge' };
  }
  if (scopes.some((scope) => !app.scopes.includes(scope))) {
    return { error: 'invalid_scope', error_description: 'the requested scope is not allowed' };
  }
  return undefined;
}

/** Until the callback is known to be the app's own, an error is shown in place. */
function refuse(error: string, description: string): Reply {
  return { status: 400, body: `error=${error}&error_description=${encodeURIComponent(description)}` };
}

function redirect(redirectUri: string, fields: Record<string, string>, state: string | null): Reply {
  const url = new URL(redirectUri);
  for (const [name, value] of Object.entries(fields)) url.searchParams.set(name, value);
  if (state !== null) url.searchParams.set('state', state);
  return { status: 302, headers: { Location: url.href } };
}
