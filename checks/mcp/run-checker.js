import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';

export const here = (name) => fileURLToPath(new URL(name, import.meta.url));

/**
 * Runs a checker from checks/node_modules to its end. When it prints an address at which to sign in, `signIn` gets it
 * and gives the address to go back to, as a browser would.
 */
export async function runChecker(name, args, { env = {}, signIn } = {}) {
  const child = spawn(process.execPath, [here(`../node_modules/.bin/${name}`), ...args], {
    env: { PATH: process.env.PATH, NO_COLOR: '1', ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const printed = { stdout: '', stderr: '' };
  let signingIn;
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      printed[stream] += text;
      const [url] = printed[stream].match(/http:\/\/127\.0\.0\.1:\d+\/oauth\/authorize\?[!-~]+(?=[^!-~])/) ?? [];
      if (url && signIn) signingIn ??= signIn(url).then((back) => fetch(back));
    });
  }
  const [code] = await once(child, 'close');
  await signingIn;
  return { code, ...printed };
}

export async function listen(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return { port, url: `http://127.0.0.1:${port}`, close: () => server.close().closeAllConnections() };
}

export async function freePort() {
  const { port, close } = await listen();
  close();
  return port;
}
