import type { Env } from '../settings.ts';

// Salesforce takes plain HTTP in a callback only for the name localhost, and the port has to match.

export const LOGIN_PORT = 4001;
export const DEFAULT_SERVER_PORT = 4000;

export function loginCallback(port: number): string {
  return `http://localhost:${port}/callback`;
}

/** Where people reach the server, as far as a command can know. */
export function serverUrl(env: Env): string {
  return env.REINS_PUBLIC_URL?.trim().replace(/\/+$/, '') || `http://localhost:${DEFAULT_SERVER_PORT}`;
}

/** What the External Client App has to allow: the server's callback, and that of `reins login`. */
export function callbacksFor(env: Env, loginPort = LOGIN_PORT): string[] {
  return [`${serverUrl(env)}/auth/callback`, loginCallback(loginPort)];
}
