import { createHash, randomBytes } from 'node:crypto';
import { SECOND } from '../core/clock.ts';
import { exchange, type HttpReply, type HttpRequest, orgAddress } from './http.ts';
import { OrgError } from './org.ts';

/** An External Client App, and where its users sign in. With PKCE, Salesforce can be told to need no secret. */
export interface OAuthApp {
  loginUrl: string;
  clientId: string;
  clientSecret?: string | undefined;
}

export interface Authorization {
  /** Where to send the browser. */
  url: string;
  /** These two stay with that browser's owner until the callback. */
  state: string;
  verifier: string;
}

/** Salesforce says nothing of when a token expires: it shows as a 401. */
export interface IssuedTokens {
  instanceUrl: string;
  accessToken: string;
  refreshToken?: string | undefined;
}

const SCOPES = 'api refresh_token';
export const OAUTH_TIMEOUT_MS = 20 * SECOND;

const CHECK_APP = 'Run "reins doctor", which checks the External Client App.';
const NEXT_BY_ERROR = new Map([
  ['access_denied', 'Sign in again, and choose Allow.'],
  ['invalid_grant', 'Sign in to Salesforce again.'],
  ['invalid_client', "Set REINS_CLIENT_SECRET to the External Client App's consumer secret."],
  [
    'invalid_client_id',
    "Set REINS_CLIENT_ID to the External Client App's consumer key, and REINS_LOGIN_URL to its org's My Domain address. A new app can take some minutes to be known.",
  ],
  [
    'invalid_scope',
    'In the External Client App, select the OAuth scopes "Manage user data via APIs (api)" and "Perform requests at any time (refresh_token, offline_access)".',
  ],
  ['OAUTH_APP_BLOCKED', "A Salesforce admin must allow the app for this user, under the app's policies."],
  ['OAUTH_APP_ACCESS_DENIED', "A Salesforce admin must allow the app for this user, under the app's policies."],
]);

/** The web-server flow with PKCE. */
export function beginAuthorization({ loginUrl, clientId }: OAuthApp, redirectUri: string): Authorization {
  const state = randomBytes(24).toString('base64url');
  const verifier = randomBytes(48).toString('base64url');
  const url = new URL('/services/oauth2/authorize', orgAddress(loginUrl));
  url.search = new URLSearchParams({
    response_type: 'code',
    client_id: clientId,
    redirect_uri: redirectUri,
    scope: SCOPES,
    state,
    code_challenge: createHash('sha256').update(verifier).digest('base64url'),
    code_challenge_method: 'S256',
  }).toString();
  return { url: url.href, state, verifier };
}

export function redeemCode(app: OAuthApp, code: string, redirectUri: string, verifier: string): Promise<IssuedTokens> {
  return requestTokens(app, {
    grant_type: 'authorization_code',
    code,
    redirect_uri: redirectUri,
    code_verifier: verifier,
  });
}

/** Sent once and never again: under rotation, a second use of a refresh token ends the whole grant. */
export function refreshTokens(app: OAuthApp, refreshToken: string): Promise<IssuedTokens> {
  return requestTokens(app, { grant_type: 'refresh_token', refresh_token: refreshToken });
}

/** Whether the token is now known to be dead. Salesforce answers 400 for one that already was. */
export async function revokeToken(loginUrl: string, token: string): Promise<boolean> {
  const request = formPost('/services/oauth2/revoke', { token });
  const { status } = await exchange(orgAddress(loginUrl).origin, request, OAUTH_TIMEOUT_MS);
  return status === 200 || status === 400;
}

/** Opens the sign-in page as a browser would, and throws what Salesforce would show in its place. */
export async function probeAuthorization(app: OAuthApp, redirectUri: string): Promise<void> {
  const { pathname, search } = new URL(beginAuthorization(app, redirectUri).url);
  const reply = await ask(app, { method: 'GET', path: pathname + search, headers: {} });
  // A bad client or callback is answered in place, as a form; any other error is sent on to the callback.
  const answer = reply.status >= 400 ? reply.text : String(reply.headers.location ?? '').replace(/^[^?]*/, '');
  const fields = new URLSearchParams(answer);
  if (fields.has('error')) throw oauthError(Object.fromEntries(fields));
  if (reply.status >= 400) throw notOAuth(app, reply.status);
}

/** Reads an error as OAuth spells it, in a reply or in a callback's query. */
export function oauthError({ error = '', error_description: said = '' }: Record<string, string | undefined>): OrgError {
  const code = /^\w{1,60}$/.test(error) ? error : 'sign_in_refused';
  const message = `Salesforce refused the sign-in: ${String(said).slice(0, 300) || code}`;
  return new OrgError(401, code, message, NEXT_BY_ERROR.get(code) ?? CHECK_APP);
}

async function requestTokens(app: OAuthApp, fields: Record<string, string>): Promise<IssuedTokens> {
  const client = { client_id: app.clientId, ...(app.clientSecret && { client_secret: app.clientSecret }) };
  const { status, text } = await ask(app, formPost('/services/oauth2/token', { ...fields, ...client }));
  const body = fieldsOf(text);
  if (status < 500 && body.error) throw oauthError(body);
  if (status !== 200 || !body.access_token || !body.instance_url) throw notOAuth(app, status);
  const instanceUrl = orgAddress(body.instance_url).origin;
  return { instanceUrl, accessToken: body.access_token, refreshToken: body.refresh_token };
}

async function ask({ loginUrl }: OAuthApp, request: HttpRequest): Promise<HttpReply> {
  const { origin, host } = orgAddress(loginUrl);
  const reply = await exchange(origin, request, OAUTH_TIMEOUT_MS);
  if ('text' in reply) return reply;
  const next = 'Check REINS_LOGIN_URL and the network, then try again.';
  throw new OrgError(0, 'org_unreachable', `The connection to ${host} failed (${reply.cause}).`, next);
}

function formPost(path: string, fields: Record<string, string>): HttpRequest {
  const headers = { accept: 'application/json', 'content-type': 'application/x-www-form-urlencoded' };
  return { method: 'POST', path, headers, body: new URLSearchParams(fields).toString() };
}

function fieldsOf(text: string): Record<string, string | undefined> {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}

function notOAuth({ loginUrl }: OAuthApp, status: number): OrgError {
  return new OrgError(
    Math.max(status, 502),
    'sign_in_unavailable',
    `${new URL(loginUrl).host} answered the sign-in with status ${status}, and not as Salesforce does.`,
    "Try again shortly. If it lasts, set REINS_LOGIN_URL to the org's My Domain address.",
  );
}
