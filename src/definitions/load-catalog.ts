import { ReinsError } from '../core/errors.ts';
import type { Store } from '../store/store.ts';
import type { Kind, PrepareContext, PreparedTool } from '../tools/kind.ts';
import { BUILT_INS, KINDS } from '../tools/kinds.ts';
import { DEFAULT_BUDGETS } from './budgets.ts';
import type { Agent, Catalog, Tool } from './catalog.ts';
import { categoryOf, lockRefusal } from './category.ts';
import { type AgentDefinition, BUILT_IN_KIND, CEILINGS, type Definition, type ToolDefinition } from './definition.ts';
import { live, readLatest } from './stored.ts';

/** The live definitions and the built-ins. It stays current until the store's epoch rises. */
export async function loadCatalog(store: Store): Promise<Catalog> {
  return catalogOf(live(await readLatest(store.db)));
}

/** Of two definitions with one name, the later counts. */
export function catalogOf(versions: Iterable<{ definition: Definition; version: number }>): Catalog {
  const tools = new Map(BUILT_INS.map(({ name }) => [name, toTool({ tool: name, kind: BUILT_IN_KIND }, 0)]));
  const agents = new Map<string, Agent>();
  for (const { definition, version } of versions) {
    if ('tool' in definition) tools.set(definition.tool, toTool(definition, version));
    else agents.set(definition.agent, toAgent(definition, version));
  }
  return { tools, agents };
}

export function toTool(definition: ToolDefinition, version: number): Tool {
  const { tool: name, kind, tier = 'standard', scope } = definition;
  return {
    name,
    version,
    kind,
    tier,
    scope: { channels: scope?.channels ?? [], agents: scope?.agents ?? [], objects: scope?.objects ?? [] },
    settings: settingsOf(definition),
    ...behaviourOf(definition),
  };
}

function settingsOf(definition: ToolDefinition): Tool['settings'] {
  const {
    tool: _tool,
    kind: _kind,
    description: _text,
    category: _category,
    tier: _tier,
    scope: _scope,
    ...own
  } = definition;
  return own;
}

function behaviourOf(definition: ToolDefinition): Pick<Tool, 'description' | 'category' | 'prepare'> {
  const builtIn = definition.kind === BUILT_IN_KIND && BUILT_INS.find(({ name }) => name === definition.tool);
  if (builtIn) {
    const { description, category } = builtIn;
    return { description, category, prepare: (context) => builtIn.prepare(context) };
  }
  const kind = KINDS.find(({ name }) => name === definition.kind);
  return {
    description: definition.description?.trim() ?? '',
    category: kind ? categoryOf(kind, definition.category) : 'action',
    prepare: (context) => prepare(kind, definition, context),
  };
}

async function prepare(
  kind: Kind | undefined,
  definition: ToolDefinition,
  context: PrepareContext,
): Promise<PreparedTool> {
  const { tool, category } = definition;
  const config = kind?.config.safeParse(settingsOf(definition));
  if (!kind || !config?.success) {
    throw new ReinsError(
      'tool',
      'definition_unreadable',
      `This release of Reins cannot read the saved definition of ${tool}.`,
      'An admin should export it, check it and apply it again.',
    );
  }
  const refusal = lockRefusal(kind, category);
  if (refusal) throw refusal;
  return kind.prepare(config.data, context);
}

export function toAgent({ agent: name, audience, ...written }: AgentDefinition, version: number): Agent {
  return {
    name,
    version,
    prompt: '',
    tools: [],
    audience: audience === 'everyone' ? audience : { permissionSets: [], groups: [], users: [], ...audience },
    maxTools: CEILINGS.maxTools.blank,
    maxToolIterations: CEILINGS.maxToolIterations.blank,
    recipients: 'any',
    approvalRules: [],
    untrusted: {},
    ...written,
    budgets: { ...DEFAULT_BUDGETS, ...written.budgets },
  };
}
