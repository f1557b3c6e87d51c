import { withReins } from '../../app/reins.ts';
import { DEFAULT_SERVER_PORT } from '../../app/sign-in/callbacks.ts';
import { operatorOf } from '../../app/sign-in/operator.ts';
import { log } from '../../core/log.ts';
import { startServer } from '../../server/server.ts';
import type { Invocation } from '../command.ts';
import { wholeNumber } from '../options.ts';
import { lines, styled } from '../text.ts';

export function run(invocation: Invocation<[], { port?: string; host?: string }>): Promise<number> {
  const { options, settings, env, out } = invocation;
  const port = wholeNumber('--port', options.port, 0, 65535) ?? DEFAULT_SERVER_PORT;
  return withReins(settings, async (reins) => {
    const userId = settings.orgToken ? (await reins.signIn()).user.id : await operatorOf(reins.store);
    const server = await startServer(reins, { port, host: options.host, env });
    try {
      const ended = invocation.interrupted();
      const { url, address } = server;
      // The link is a secret, so it is never written where a log may keep it.
      const link = userId && out.onScreen && !out.json ? await server.signInLink(userId) : undefined;
      out.result(
        { url, address },
        lines([
          [styled('bold', `Reins is at ${url}`), url === address ? '' : `, and listens on ${address}`],
          `Its API is described at ${url}/api/openapi.json`,
          ...(link ? [`This link signs you in, once: ${link}`] : []),
        ]),
      );
      if (!out.onScreen) log.info('Reins is listening.', { url, address, database: reins.store.database.name });
      await ended;
      if (!out.onScreen) log.info('Reins is shutting down, once the sends under way are done.');
      return 0;
    } finally {
      await server.close();
    }
  });
}
