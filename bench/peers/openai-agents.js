import { Agent, OpenAIProvider, Runner, tool } from '@openai/agents';
import { modelUrl, prompt, serveTurns, tools } from './serve-turns.js';

const modelProvider = new OpenAIProvider({ baseURL: modelUrl, apiKey: 'mock', useResponses: false });
const runner = new Runner({ modelProvider, tracingDisabled: true });
const agent = new Agent({
  name: 'bench',
  instructions: prompt,
  model: 'mock',
  tools: tools.map(({ name, description, schema, run }) =>
    tool({ name, description, parameters: schema, execute: run }),
  ),
});

serveTurns(async function* (message) {
  const result = await runner.run(agent, message, { stream: true });
  yield* result.toTextStream();
  await result.completed;
});
