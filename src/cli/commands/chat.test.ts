import { PassThrough } from 'node:stream';
import { expect, test, vi } from 'vitest';
import { useChat } from '../../../test/support/chat.ts';
import { reins } from '../../../test/support/cli.ts';
import { runCli } from '../run.ts';

const rig = useChat();
const env = () => ({
  ...rig.model.env(),
  REINS_HOME: rig.harness.home,
  REINS_ORG_URL: rig.harness.org.url,
  REINS_ORG_TOKEN: rig.harness.org.users.admin.token,
});
const deletions = async (count) =>
  (await rig.harness.query(`SELECT Id FROM Lead LIMIT ${count}`)).map(({ Id: id }) => ({
    name: 'delete_lead',
    args: { id },
  }));

test('with no terminal, leaves a call pending and says how to approve and resume', async () => {
  rig.model.script({ calls: await deletions(1) }, 'It is gone.');
  const held = await reins(['chat', 'test', '-m', 'Delete it'], env());
  expect(held.code).toBe(0);
  expect(rig.harness.org.ledger()).toEqual([]);
  const command = (output, start) => new RegExp(`"reins (${start} [^"]+)"`).exec(output)[1].split(' ');

  await reins(command(held.stdout, 'approve'), env());
  const resumed = await reins([...command(held.stderr, 'chat'), '--json'], env());
  expect(resumed.json).toMatchObject({ status: 'done', text: 'It is gone.', calls: [{ status: 'succeeded' }] });
  expect(rig.harness.org.ledger()).toHaveLength(1);
});

test('takes a piped message, and prints the answer with its control characters spelt out', async () => {
  rig.model.script('Hi \x1b[2J there');
  expect(await reins(['chat', 'test'], env(), 'Hello\n')).toMatchObject({ code: 0, stdout: 'Hi \\u001b[2J there\n' });
  expect(rig.model.requests[0].userTexts).toEqual(['Hello']);
});

test('exits 1 with no model, no message, or a model that refuses', async () => {
  const code = async (args, more) => {
    const { code, json } = await reins(['chat', 'test', '--json', ...args], { ...env(), ...more });
    return [code, json.error.code];
  };
  expect(await code(['-m', 'Hi'], { REINS_MODEL: '' })).toEqual([1, 'no_model']);
  expect(await code([])).toEqual([1, 'invalid_usage']);
  expect(await code(['-m', 'Hi'])).toEqual([1, 'model_refused']);
});

test('in a terminal, lets the person approve one action of a step and deny another', async () => {
  const calls = await deletions(2);
  rig.model.script({ calls }, 'One is gone.');
  const stdin = Object.assign(new PassThrough(), { isTTY: true, setRawMode: () => {} });
  const stdout = Object.assign(new PassThrough(), { isTTY: true, columns: 100 });
  let screen = '';
  stdout.on('data', (chunk) => (screen += chunk));
  const interrupted = () => new Promise(() => {});
  const exit = runCli(['chat', 'test'], { env: env(), stdin, stdout, stderr: stdout, interrupted });
  const down = '\x1b[B';
  for (const [prompt, keys] of [
    [/> /, 'Delete both\rplease\r'],
    [/Send these 2/, `${down.repeat(3)}\r`],
    [/Send 1 of 2/, `${down}\r`],
    [/Send 2 of 2/, `${down.repeat(2)}\r`],
    [/why/, 'Keep her\r'],
    [/One is gone[\s\S]*> /, '/exit\r'],
  ]) {
    await vi.waitFor(() => expect(screen).toMatch(prompt), { interval: 5, timeout: 10_000 });
    stdin.write(keys);
  }
  expect(await exit).toBe(0);
  expect(rig.model.requests[1].userTexts).toEqual(['Delete both\nplease']);
  expect(rig.model.requests[1].results[1].text).toContain('Keep her');
  expect(rig.harness.org.ledger()).toMatchObject([{ path: expect.stringContaining(calls[0].args.id) }]);
});
