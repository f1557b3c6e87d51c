// node examples/openai.js "Escalate the newest open case of …"
import OpenAI from 'openai';
import { open } from 'reins';
import { decide } from './decide.js';

const reins = await open();
const user = await reins.signIn();
const agent = await user.agent('support');
const { tools, answer } = agent.forOpenAi();

const client = new OpenAI();
const request = { model: 'gpt-4.1', instructions: await agent.prompt(), tools, store: false, stream: true };
const input = [{ role: 'user', content: process.argv[2] }];
for (let step = 0; step < 6; step++) {
  const output = [];
  for await (const event of await client.responses.create({ ...request, input })) {
    if (event.type === 'response.output_text.delta') process.stdout.write(event.delta);
    if (event.type === 'response.output_item.done') output.push(event.item);
  }
  const calls = output.filter((item) => item.type === 'function_call');
  if (calls.length === 0) break;
  input.push(...output, ...(await Promise.all(calls.map(answer))));
}
console.log();

await decide(user);
await reins.close();
