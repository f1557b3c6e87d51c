// node examples/ai-sdk.js "Escalate the newest open case of …"
import { anthropic } from '@ai-sdk/anthropic';
import { jsonSchema, stepCountIs, streamText } from 'ai';
import { open } from 'reins';
import { decide } from './decide.js';

const reins = await open();
const user = await reins.signIn();
const agent = await user.agent('support');

const { textStream } = streamText({
  model: anthropic('claude-sonnet-4-6'),
  system: await agent.prompt(),
  prompt: process.argv[2],
  tools: agent.forAiSdk(jsonSchema),
  stopWhen: stepCountIs(6),
});
for await (const text of textStream) process.stdout.write(text);
console.log();

await decide(user);
await reins.close();
