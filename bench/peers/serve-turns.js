// What the agent frameworks share: the tools that Reins has, and an HTTP server around a turn.
import { createServer } from 'node:http';
import { z } from 'zod';

export const { modelUrl, databaseUrl, prompt, ...settings } = JSON.parse(process.argv[2]);

export const tools = settings.tools.map(({ tool, description, query }) => ({
  name: tool,
  description,
  schema: z.object({ status: z.enum(['New', 'Working', 'Escalated', 'Closed']) }),
  async run({ status }) {
    const q = query.replace(':status', `'${status}'`);
    const reply = await fetch(`${settings.queryUrl}?${new URLSearchParams({ q })}`, {
      headers: { authorization: `Bearer ${settings.token}` },
    });
    return JSON.stringify((await reply.json()).records.map(({ attributes, ...fields }) => fields));
  },
}));

/** `turn` gets the user's message, and yields the answer's text as it arrives. */
export function serveTurns(turn) {
  const server = createServer(async (_request, response) => {
    try {
      for await (const delta of turn('Which cases need attention?')) response.write(`data: ${delta}\n\n`);
      response.end('data: done\n\n');
    } catch (error) {
      response.end(String(error));
    }
  });
  server.keepAliveTimeout = 600_000;
  server.listen(0, '127.0.0.1', () =>
    console.log(JSON.stringify({ url: `http://127.0.0.1:${server.address().port}` })),
  );
}
