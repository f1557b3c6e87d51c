import { randomUUID } from 'node:crypto';
import { tool } from '@langchain/core/tools';
import { createReactAgent } from '@langchain/langgraph/prebuilt';
import { PostgresSaver } from '@langchain/langgraph-checkpoint-postgres';
import { ChatOpenAI } from '@langchain/openai';
import { databaseUrl, modelUrl, prompt, serveTurns, tools } from './serve-turns.js';

const checkpointer = PostgresSaver.fromConnString(databaseUrl);
await checkpointer.setup();
const agent = createReactAgent({
  llm: new ChatOpenAI({ model: 'mock', apiKey: 'mock', configuration: { baseURL: modelUrl } }),
  tools: tools.map(({ run, ...definition }) => tool(run, definition)),
  prompt,
  checkpointer,
});

serveTurns(async function* (content) {
  const options = { configurable: { thread_id: randomUUID() }, streamMode: 'messages' };
  for await (const [chunk] of await agent.stream({ messages: [{ role: 'user', content }] }, options)) {
    if (chunk.getType() === 'ai' && chunk.content) yield chunk.content;
  }
});
