// A long-lived process that approves each call id it is sent, and says whether it was the one that wrote to the org.
import { subscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { asUser } from '../../src/app/reins.ts';
import { readSettings } from '../../src/app/settings.ts';

let writes = 0;
subscribe('undici:request:create', ({ request }) => {
  if (request.method !== 'GET') writes++;
});

await asUser(readSettings(process.env), async ({ gate, user }) => {
  process.on('message', async (id: string) => {
    writes = 0;
    const { status } = await gate.approve(user.id, id);
    process.send({ status, writes });
  });
  process.send('ready');
  await once(process, 'disconnect');
});
