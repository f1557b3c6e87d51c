import type { JsonObject } from '../core/json.ts';
import type { OfferedTool } from '../gate/requests.ts';
import type { Provider } from './model-settings.ts';

export type ModelTool = Pick<OfferedTool, 'name' | 'description' | 'inputSchema'>;

/** The `tools` of a request to this provider. `JSON.stringify` of the result is what is sent, byte for byte. */
export function wireTools(provider: Provider, tools: readonly ModelTool[]): JsonObject[] {
  return tools.map(({ name, description, inputSchema }, index): JsonObject => {
    switch (provider) {
      case 'anthropic': {
        const tool = { name, description, input_schema: inputSchema };
        return index === tools.length - 1 ? { ...tool, cache_control: { type: 'ephemeral' } } : tool;
      }
      case 'openai':
        return { type: 'function', name, description, parameters: inputSchema, strict: false };
      default:
        return { type: 'function', function: { name, description, parameters: inputSchema } };
    }
  });
}
