// A program that uses the library. It takes its calls as lines of JSON, in the form that the MCP client sends.
import { createInterface } from 'node:readline';

/** @type {typeof import('../../src/index.ts')} */
const { open } = await import(new URL('../../dist/index.js', import.meta.url).href);
const reins = await open();
const agent = await (await reins.signIn()).agent('bench');

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  const call = method === 'tools/call' ? await agent.call(params.name, params.arguments) : undefined;
  const result = { content: [{ text: call?.text }], isError: call?.status !== 'succeeded' };
  console.log(JSON.stringify({ id, result }));
}
