import { z } from 'zod';
import type { Json, JsonObject } from '../../core/json.ts';
import { phrase } from '../../core/phrase.ts';
import { EFFECTS, type McpStep, type Plan } from '../../core/plan.ts';
import { valueWithin } from '../input-rules.ts';
import type { InputSchema, Kind } from '../kind.ts';
import { digestOfTool, remoteTool, serverName } from './pin.ts';

const USUAL_SECONDS = 30;

const config = z.strictObject({
  server: serverName.describe('A server from "reins servers list".'),
  pinned: remoteTool.describe('The tool as its server described it. "reins servers pick" writes this.'),
  effects: z.array(z.enum(EFFECTS)).optional().describe('What it can do. Undeclared counts as all of them.'),
  timeoutSeconds: z.int().min(1).max(300).optional().describe('How long to wait for its answer. The default is 30.'),
});

export type McpConfig = z.infer<typeof config>;

/** All that it offers comes from the pin, so preparing it asks nothing of the server. */
export const mcp: Kind<McpConfig> = {
  name: 'mcp',
  category: { default: 'action' },
  config,
  async prepare(given) {
    const { server, pinned, effects = [...EFFECTS] } = given;
    const inputSchema = offeredSchema(pinned.inputSchema);
    const remote = { server, tool: pinned.name, digest: digestOfTool(pinned) };
    return {
      inputSchema,
      remote,
      reach: { objects: [], effects, opaque: true },
      run: async (args) => planOf(given, { transport: 'mcp', ...remote, arguments: args }),
      sampleArgs: async ({ now }) => sampleOf(inputSchema, now),
    };
  },
};

/** `x-mcp-header` is between that server and Reins. Our own clients get standard keywords only. */
function offeredSchema(pinned: JsonObject): InputSchema {
  const schema = JSON.parse(JSON.stringify(pinned), (key, value) => (key === 'x-mcp-header' ? undefined : value));
  return { ...schema, type: 'object', properties: schema.properties ?? {} };
}

function planOf({ effects, timeoutSeconds = USUAL_SECONDS }: McpConfig, step: Omit<McpStep, 'timeoutSeconds'>): Plan {
  const { server, tool } = step;
  const shown = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value, null, 2));
  return {
    header: {
      title: phrase('Run {{tool}} on the server {{server}}', { tool, server }),
      effects: effects ?? [...EFFECTS],
      onChange: 'stale',
      intent: [server, tool, step.arguments],
      details: Object.entries(step.arguments).map(([name, value]) => ({
        label: phrase('{{name}}', { name }),
        value: shown(value),
      })),
      notes: [
        phrase("This leaves Salesforce. It runs with that server's credentials, and Reins cannot undo it."),
        ...(effects ? [] : [phrase('Its effects are not declared, so it may write, delete, send or charge.')]),
      ],
    },
    steps: [{ ...step, timeoutSeconds }],
  };
}

function sampleOf({ properties, required }: InputSchema, now: number): JsonObject {
  const needed = Object.entries(properties).filter(([name]) => Array.isArray(required) && required.includes(name));
  return Object.fromEntries(needed.map(([name, schema]) => [name, valueWithin(schema, now)]));
}
