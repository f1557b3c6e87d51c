// node examples/anthropic.js "Escalate the newest open case of …"
import Anthropic from '@anthropic-ai/sdk';
import { open } from 'reins';
import { decide } from './decide.js';

const reins = await open();
const user = await reins.signIn();
const agent = await user.agent('support');
const { tools, answer } = agent.forAnthropic();

const client = new Anthropic();
const request = { model: 'claude-sonnet-4-6', max_tokens: 2048, system: await agent.prompt(), tools };
const messages = [{ role: 'user', content: process.argv[2] }];
for (let step = 0; step < 6; step++) {
  const { content } = await client.messages.stream({ ...request, messages }).finalMessage();
  for (const block of content) if (block.type === 'text') console.log(block.text);
  const uses = content.filter((block) => block.type === 'tool_use');
  if (uses.length === 0) break;
  messages.push({ role: 'assistant', content }, { role: 'user', content: await Promise.all(uses.map(answer)) });
}

await decide(user);
await reins.close();
