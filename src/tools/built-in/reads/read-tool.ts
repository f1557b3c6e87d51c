import type { JsonObject } from '../../../core/json.ts';
import type { BuiltIn, InputSchema, PreparedTool, Reach, ReadResult, RunContext } from '../../kind.ts';

export const TEXT = { type: 'string' };
export const TEXTS = { type: 'array', items: TEXT };

const ANY_OBJECT: Reach = { objects: [{ object: '*', operations: ['read'] }], effects: [] };

/** For a tool that shows no record's data. */
export const NO_RECORDS: Reach = { objects: [], effects: [] };

interface ReadTool<Args> {
  name: string;
  description: string;
  required?: InputSchema['properties'];
  optional?: InputSchema['properties'];
  /** Any object that the model names, unless given. */
  reach?: Reach;
  run(args: Args, context: RunContext): Promise<ReadResult>;
}

/** A built-in read is the same for every user, so preparing it asks nothing of the org. */
export function readTool<Args extends JsonObject>(tool: ReadTool<Args>): BuiltIn {
  const { name, description, required, optional, reach = ANY_OBJECT } = tool;
  const prepared: PreparedTool = {
    inputSchema: {
      type: 'object',
      properties: { ...required, ...optional },
      ...(required && { required: Object.keys(required) }),
      additionalProperties: false,
    },
    reach,
    run: (args, context) => tool.run(args as Args, context),
  };
  return { name, description, category: 'read', prepare: async () => prepared };
}
