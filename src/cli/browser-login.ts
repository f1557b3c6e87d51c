import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { loginCallback } from '../app/sign-in/callbacks.ts';
import type { Admit, SignIns } from '../app/sign-in.ts';
import { MINUTE } from '../core/clock.ts';
import { ReinsError } from '../core/errors.ts';
import type { OrgUser } from '../salesforce/org.ts';
import type { Output } from './output.ts';

const PATIENCE_MS = 10 * MINUTE;
const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

/** Sends the person to Salesforce, and takes their browser's return on a loopback port. */
export async function loginInBrowser(signIns: SignIns, port: number, out: Output, admit?: Admit): Promise<OrgUser> {
  const server = await listen(port);
  try {
    const redirectUri = loginCallback((server.address() as AddressInfo).port);
    const { url, ...pending } = await signIns.begin({ redirectUri });
    const returned = callback(server, pending.state);
    out.note(`Sign in to Salesforce in your browser:\n${url}`);
    if (out.onScreen) openBrowser(url);
    return await signIns.complete({ ...pending, callbackUrl: redirectUri + (await returned) }, admit);
  } finally {
    server.close().closeAllConnections();
  }
}

async function listen(port: number): Promise<Server> {
  const server = createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
    return server;
  } catch {
    const next = 'End what is using it, or choose with --port one that the External Client App has a callback for.';
    throw new ReinsError('input', 'port_unavailable', `Port ${port} is in use.`, next);
  }
}

/** The query of the request that carries `state`. Any page can call loopback, so other requests change nothing. */
function callback(server: Server, state: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const late = new ReinsError('input', 'sign_in_timeout', 'Nobody signed in for ten minutes.', 'Run it again.');
    const timer = setTimeout(reject, PATIENCE_MS, late);
    server.on('close', () => clearTimeout(timer));
    server.on('request', ({ url = '' }, response) => {
      const query = url.replace(/^[^?]*/, '');
      if (new URLSearchParams(query).get('state') !== state) return response.writeHead(404).end();
      response.writeHead(200, { 'Content-Type': 'text/plain; charset=utf-8', 'Cache-Control': 'no-store' });
      return response.end('You can close this tab. The terminal shows how the sign-in went.', () => resolve(query));
    });
  });
}

/** The address is printed too, so a machine without a browser needs nothing more. */
function openBrowser(url: string): void {
  const [command = 'xdg-open', ...args] = OPENERS[process.platform] ?? [];
  spawn(command, [...args, url], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}
