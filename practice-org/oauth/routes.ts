import { createHash, createHmac } from 'node:crypto';
import { type Incoming, ok, type Reply, type Route } from '../rest/route.ts';
import { type App, findApp } from './apps.ts';
import { authorize } from './authorize.ts';
import { type Grant, grantsOf } from './grants.ts';

function token(request: Incoming): Reply {
  const form = formOf(request);
  const app = findApp(request.org, form.get('client_id'));
  if (!app) return refuse('invalid_client_id', 'client identifier invalid');
  if (app.secret !== undefined && form.get('client_secret') !== app.secret) {
    return refuse('invalid_client', 'invalid client credentials');
  }
  if (form.get('grant_type') === 'authorization_code') return redeem(request, app, form);
  if (form.get('grant_type') === 'refresh_token') return refresh(request, app, form.get('refresh_token') ?? '');
  return refuse('unsupported_grant_type', 'grant type not supported');
}

function redeem(request: Incoming, app: App, form: URLSearchParams): Reply {
  const { codes } = grantsOf(request.org);
  const given = form.get('code') ?? '';
  const code = codes.get(given);
  codes.delete(given);
  if (code?.grant.app.clientId !== app.clientId || code.expiresAt < Date.now()) {
    return refuse('invalid_grant', 'invalid authorization code');
  }
  if (form.get('redirect_uri') !== code.redirectUri) {
    return refuse('redirect_uri_mismatch', 'redirect_uri must match configuration');
  }
  const verifier = form.get('code_verifier');
  const proof = verifier === null ? null : createHash('sha256').update(verifier).digest('base64url');
  if (proof !== code.challenge) return refuse('invalid_grant', 'invalid code verifier');
  return issue(request, code.grant, code.grant.scopes.includes('refresh_token'));
}

function refresh(request: Incoming, app: App, refreshToken: string): Reply {
  const grants = grantsOf(request.org);
  const grant = grants.byRefreshToken.get(refreshToken);
  if (grant?.app.clientId === app.clientId) {
    if (grant.refreshToken === refreshToken) return issue(request, grant, app.rotatesRefreshTokens);
    // A spent token in use means that someone has a copy.
    grants.revoke(grant);
  }
  return refuse('invalid_grant', 'expired access/refresh token');
}

function issue({ org, origin }: Incoming, grant: Grant, withRefreshToken: boolean): Reply {
  const grants = grantsOf(org);
  const id = `${origin}/id/${org.model.orgId}/${grant.user.id}`;
  const issuedAt = String(Date.now());
  const signature = createHmac('sha256', grant.app.secret ?? '').update(id + issuedAt);
  return ok({
    access_token: grants.issueAccessToken(grant),
    refresh_token: withRefreshToken ? grants.issueRefreshToken(grant) : undefined,
    signature: signature.digest('base64'),
    scope: grant.scopes.join(' '),
    instance_url: origin,
    id,
    token_type: 'Bearer',
    issued_at: issuedAt,
  });
}

function revoke(request: Incoming): Reply {
  const grants = grantsOf(request.org);
  const given = formOf(request).get('token') ?? '';
  const grant = grants.byRefreshToken.get(given);
  if (grant?.refreshToken === given) grants.revoke(grant);
  else if (!grants.endAccessToken(given)) return refuse('invalid_token', 'invalid token');
  return { status: 200 };
}

function formOf({ body }: Incoming): URLSearchParams {
  return new URLSearchParams(body.toString());
}

function refuse(error: string, description: string): Reply {
  return { status: 400, body: { error, error_description: description } };
}

/** None of these changes a record, so faults aimed at writes pass them by. */
const readsOnly = (): boolean => true;

export const oauthRoutes: Route<Incoming>[] = [
  { method: 'GET', path: '/services/oauth2/authorize', handle: authorize },
  { method: 'POST', path: '/services/oauth2/authorize', handle: authorize, readsOnly },
  { method: 'POST', path: '/services/oauth2/token', handle: token, readsOnly },
  { method: 'POST', path: '/services/oauth2/revoke', handle: revoke, readsOnly },
];
