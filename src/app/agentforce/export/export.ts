import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ReinsError } from '../../../core/errors.ts';
import type { AgentDefinition, Definition } from '../../../definitions/definition.ts';
import type { Source } from '../../../definitions/read-yaml.ts';
import { API_VERSION } from '../../../salesforce/api.ts';
import type { OrgReader } from '../../../salesforce/org.ts';
import { type InvocableTool, nameGiver, type Remark, TARGETS } from '../bridge.ts';
import { MANIFEST, Project } from '../project.ts';
import { prepareWrite } from '../write-folder.ts';
import { type ExportedFunction, toFunction } from './functions.ts';
import { schemasOf } from './schemas.ts';
import { toTopic } from './topics.ts';

const LONGEST_NAME = 80;
const PACKAGE = 'force-app';

export interface AgentforceExport {
  functions: string[];
  topics: string[];
  remarks: Remark[];
  written: string[];
}

interface Options {
  /** Asked only for a tool whose schemas were not kept by an import. */
  org(): Promise<OrgReader>;
  force?: boolean | undefined;
}

const GATE: Remark = {
  about: 'every agent',
  type: 'guard',
  reason:
    "Reins's gate stays here: its approval cards, budgets, watch on untrusted text, stop, audit trail and undo. " +
    'An action only asks whoever is chatting to confirm.',
};

/** Writes the definitions as a DX project or, if `folder` is one already, into its default package. */
export async function exportAgentforce(
  definitions: Definition[],
  folder: string,
  { org, force }: Options,
): Promise<AgentforceExport> {
  const remarks = [GATE];
  const functions = new Map<string, ExportedFunction & { tool: InvocableTool }>();
  const functionName = nameGiver(LONGEST_NAME);
  for (const tool of definitions.filter((each): each is InvocableTool => 'tool' in each)) {
    const made = await exportTool(tool, () => functionName(tool.agentforce?.name ?? apiName(tool.tool)), org);
    if (typeof made === 'string') remarks.push({ about: `tool ${tool.tool}`, type: 'omitted', reason: made });
    else functions.set(tool.tool, { ...made, tool });
  }
  const topicName = nameGiver(LONGEST_NAME);
  const topics = definitions
    .filter((each): each is AgentDefinition => 'agent' in each)
    .map((agent) => {
      const name = topicName(apiName(agent.agent));
      return { name, ...toTopic(agent, name, functions) };
    });
  const made = [...functions.values()];
  const components = [...made.flatMap(({ files }) => files), ...topics.map(({ file }) => file)];
  if (components.length === 0) {
    const message = 'No agent is saved, nor any Apex, Flow or prompt template tool that can be exported.';
    throw new ReinsError('input', 'no_definitions', message, 'Apply some first.');
  }
  const write = await prepareWrite(folder, await inProject(folder, components), force);
  return {
    functions: made.map(({ name }) => name),
    topics: topics.map(({ name }) => name),
    remarks: [...remarks, ...[...made, ...topics].flatMap((each) => each.remarks)],
    written: await write(),
  };
}

/** The function, or why there is none. */
async function exportTool(
  tool: InvocableTool,
  name: () => string,
  org: Options['org'],
): Promise<ExportedFunction | string> {
  const target = TARGETS.find(({ kind }) => kind === tool.kind);
  if (!target) return `A ${tool.kind} tool runs in Reins, so a function has nothing in the org to point at.`;
  if (tool.processesFile) return 'Reins reads the attachment for it, which Agentforce would not do.';
  try {
    const schemas = await schemasOf(tool, target, org);
    const outputs = Object.keys(schemas.output.properties ?? {});
    if (outputs.length === 0) return 'It has no output, and Agentforce needs one.';
    return toFunction(tool, name(), target, schemas);
  } catch (error) {
    if (error instanceof ReinsError && error.problem.code === 'action_not_found') return error.message;
    throw error;
  }
}

/** An API name has no hyphen, and two underscores would mark a namespace. */
function apiName(name: string): string {
  return name.replace(/[_-]+/g, '_');
}

async function inProject(folder: string, components: Source[]): Promise<Source[]> {
  const exists = existsSync(join(folder, MANIFEST));
  const [directory = PACKAGE] = exists ? await (await Project.open(folder)).packageDirectories() : [];
  const files = components.map(({ path, text }) => ({ path: join(directory, 'main', 'default', path), text }));
  const manifest = { packageDirectories: [{ path: PACKAGE, default: true }], sourceApiVersion: API_VERSION };
  return exists ? files : [{ path: MANIFEST, text: `${JSON.stringify(manifest, null, 2)}\n` }, ...files];
}
