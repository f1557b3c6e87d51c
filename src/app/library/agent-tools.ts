import { promptFor } from '../../agent/prompt.ts';
import { wireTools } from '../../agent/wire-tools.ts';
import { isError } from '../../core/call.ts';
import type { Session } from '../../gate/requests.ts';
import type { Reins } from '../reins.ts';
import type { AgentTools } from './types.ts';

type ToolsOf<Sdk extends 'forAnthropic' | 'forOpenAi'> = ReturnType<AgentTools[Sdk]>['tools'];

export async function agentTools({ gate, store }: Reins, session: Session): Promise<AgentTools> {
  const offer = await gate.offer(session);
  // Copies, since an SDK may edit the schemas that it is given and the gate validates against the originals.
  const tools = offer.tools.map(({ name, description, inputSchema }) =>
    structuredClone({ name, description, inputSchema }),
  );
  const call: AgentTools['call'] = (tool, args, { key } = {}) => gate.call({ ...session, tool, args, key });
  return {
    tools,
    call,
    prompt: () => promptFor({ gate, store }, session, offer),
    forAiSdk: (jsonSchema) =>
      Object.fromEntries(
        tools.map(({ name, description, inputSchema }) => [
          name,
          { description, inputSchema: jsonSchema(inputSchema), execute: async (args) => (await call(name, args)).text },
        ]),
      ),
    forAnthropic: () => ({
      tools: wireTools('anthropic', tools) as ToolsOf<'forAnthropic'>,
      async answer({ id, name, input }) {
        const { text, status } = await call(name, input);
        return { type: 'tool_result', tool_use_id: id, content: text, is_error: isError(status) };
      },
    }),
    forOpenAi: () => ({
      tools: wireTools('openai', tools) as ToolsOf<'forOpenAi'>,
      // The gate reads arguments that are JSON text, and refuses what is malformed.
      answer: async ({ call_id, name, arguments: args }) => ({
        type: 'function_call_output',
        call_id,
        output: (await call(name, args)).text,
      }),
    }),
  };
}
