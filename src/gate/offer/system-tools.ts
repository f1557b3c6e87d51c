import type { Category } from '../../core/call.ts';
import { EFFECTS } from '../../core/plan.ts';
import type { InputSchema, ReadResult } from '../../tools/kind.ts';
import type { Offer, OfferedTool } from '../requests.ts';

function systemTool(
  name: string,
  category: Category,
  description: string,
  properties: InputSchema['properties'],
): OfferedTool {
  const inputSchema: InputSchema = {
    type: 'object',
    properties,
    required: Object.keys(properties).slice(0, 1),
    additionalProperties: false,
  };
  const reach = { objects: [], effects: category === 'action' ? [...EFFECTS] : [] };
  return { name, description, inputSchema, category, kind: 'system', tier: 'core', reach };
}

export const SYSTEM_TOOLS = {
  find_tools: systemTool(
    'find_tools',
    'read',
    "Search this agent's further tools by what they do, when none of the listed ones fits. Runs nothing; use call_tool next.",
    { query: { type: 'string', maxLength: 500 } },
  ),
  call_tool: systemTool(
    'call_tool',
    'action',
    'Run a tool that find_tools returned, with arguments that fit its schema.',
    {
      name: { type: 'string' },
      arguments: { type: 'object' },
    },
  ),
  check_call: systemTool(
    'check_call',
    'read',
    'Get the outcome of a call that was held for approval, once the user has decided. Cannot approve it.',
    { id: { type: 'string' } },
  ),
};

const MATCHES = 5;
const NAMES_WHEN_NONE_MATCH = 50;

export async function findTools({ findable }: Offer, query: string): Promise<ReadResult> {
  const { default: MiniSearch } = await import('minisearch');
  const index = new MiniSearch<OfferedTool>({ idField: 'name', fields: ['name', 'description'] });
  index.addAll(findable);
  const ranked = index.search(query, { boost: { name: 3 }, prefix: true, fuzzy: 0.2 }).map(({ id }) => String(id));
  const matches = [...new Set([query.trim(), ...ranked])]
    .slice(0, MATCHES + 1)
    .flatMap((name) => findable.find((tool) => tool.name === name) ?? [])
    .slice(0, MATCHES)
    .map(({ name, description, inputSchema }) => JSON.stringify({ name, description, inputSchema }));
  if (matches.length > 0) return { text: matches.join('\n'), rows: 0 };
  const names = findable.slice(0, NAMES_WHEN_NONE_MATCH).map(({ name }) => name);
  const more = findable.length > names.length ? ` and ${findable.length - names.length} more` : '';
  const text =
    names.length > 0 ? `No match. The further tools are: ${names.join(', ')}${more}.` : 'There are no further tools.';
  return { text, rows: 0 };
}
