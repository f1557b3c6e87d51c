import { basename, dirname, join } from 'node:path';
import { type FunctionSchema, functionSchema } from '../../../tools/invocable/agentforce.ts';
import type { Remark } from '../bridge.ts';
import { MANIFEST, Project } from '../project.ts';
import { readEvaluation, readSpecs, type Suite } from './read-tests.ts';
import {
  type FunctionXml,
  functionXml,
  isApiName,
  type PlannerXml,
  plannerXml,
  type TopicXml,
  topicXml,
} from './shapes.ts';

/** A function, a topic or a planner. Others refer to it by any of its `names`, of which the first is the plainest. */
interface Named {
  names: [string, ...string[]];
}

export interface AgentFunction extends FunctionXml, Named {
  input: FunctionSchema | undefined;
  output: FunctionSchema | undefined;
}

export interface Topic extends TopicXml, Named {
  /** The functions that are defined inside it. */
  own: AgentFunction[];
}

export interface Planner extends PlannerXml, Named {
  own: AgentFunction[];
  ownTopics: Topic[];
}

export interface Metadata {
  functions: AgentFunction[];
  topics: Topic[];
  planners: Planner[];
  suites: Suite[];
  remarks: Remark[];
}

const COMPONENT = /^(.+)\.(genAi(?:Function|Plugin|Planner|PlannerBundle)|aiEvaluationDefinition)(?:-meta\.xml)?$/;

const NOT_READ: [RegExp, string][] = [
  [/\.agent$/, 'Agent Script is not read. Publish the agent and retrieve its GenAiPlannerBundle.'],
  [/\.bot(Version)?(-meta\.xml)?$/, "A bot's greeting, dialogs, variables and channels have no place in an agent."],
];

/** Everything about agents in a DX project. It throws at the first file that is unsafe or malformed. */
export async function readMetadata(folder: string): Promise<Metadata> {
  const project = await Project.open(folder);
  const found: Metadata = { functions: [], topics: [], planners: [], suites: await readSpecs(project), remarks: [] };
  const packages = await project.packageDirectories();
  for (const path of packages) {
    if (await project.has(path)) continue;
    found.remarks.push({ about: MANIFEST, type: 'omitted', reason: `Its package directory ${path} is missing.` });
  }
  const seen = new Map<string, string>();
  for (const path of await project.filesIn(packages)) {
    const reason = NOT_READ.find(([pattern]) => pattern.test(path))?.[1];
    if (reason) found.remarks.push({ about: path, type: 'omitted', reason });
    const [, name, type] = COMPONENT.exec(basename(path)) ?? [];
    if (!name || !type) continue;
    if (!isApiName(name)) throw project.refusal(path, `"${name}" is not an API name`);
    const key = `${name}.${type}`.toLowerCase();
    if (seen.has(key)) throw project.refusal(path, `${name} is also defined in ${seen.get(key)}`);
    seen.set(key, path);
    await readComponent(project, { path, name, type }, found);
  }
  return found;
}

async function readComponent(
  project: Project,
  { path, name, type }: Record<'path' | 'name' | 'type', string>,
  into: Metadata,
): Promise<void> {
  const root = type.replace(/^./, (letter) => letter.toUpperCase());
  const reader = new BundleReader(project, path);
  if (type === 'aiEvaluationDefinition') into.suites.push(await readEvaluation(project, path, name));
  else if (type === 'genAiPlugin') into.topics.push(await reader.topic(await project.xml(path, root, topicXml), name));
  else if (type === 'genAiFunction') {
    into.functions.push(await reader.function(await project.xml(path, root, functionXml), '.', name));
  } else into.planners.push(await reader.planner(await project.xml(path, root, plannerXml), name));
}

/** Joins what one XML file defines to the schemas in the folders beside it. */
class BundleReader {
  readonly #project: Project;
  readonly #path: string;

  constructor(project: Project, path: string) {
    this.#project = project;
    this.#path = path;
  }

  async planner(xml: PlannerXml, name: string): Promise<Planner> {
    const customized = xml.genAiPlugins.flatMap(({ genAiCustomizedPlugin: topic, genAiPluginName }) =>
      topic ? [this.topic(topic, genAiPluginName)] : [],
    );
    const [own, ownTopics] = await Promise.all([
      this.#functions(xml.plannerActions, 'plannerActions'),
      Promise.all([...customized, ...xml.localTopics.map((topic) => this.topic(topic))]),
    ]);
    return { ...xml, names: [name], own, ownTopics };
  }

  async topic(xml: TopicXml, name?: string): Promise<Topic> {
    const names = this.#names(xml, name);
    return { ...xml, names, own: await this.#functions(xml.localActions, join('localActions', xml.fullName)) };
  }

  async function(xml: FunctionXml, folder: string, name?: string): Promise<AgentFunction> {
    const names = this.#names(xml, name);
    const schema = async (direction: string): Promise<FunctionSchema | undefined> => {
      const path = join(dirname(this.#path), folder, direction, 'schema.json');
      return (await this.#project.has(path)) ? this.#project.json(path, functionSchema) : undefined;
    };
    return { ...xml, names, input: await schema('input'), output: await schema('output') };
  }

  #functions(local: FunctionXml[], folder: string): Promise<AgentFunction[]> {
    return Promise.all(local.map((xml) => this.function(xml, join(folder, xml.fullName))));
  }

  #names(xml: FunctionXml | TopicXml, given = ''): Named['names'] {
    const [first, ...others] = [given, xml.localDeveloperName, xml.developerName, xml.fullName, xml.name].filter(
      Boolean,
    );
    if (!first) throw this.#project.refusal(this.#path, `"${xml.masterLabel}" has no name`);
    const unfit = [first, ...others].find((name) => !isApiName(name));
    if (unfit) throw this.#project.refusal(this.#path, `"${unfit}" is not an API name`);
    return [first, ...others];
  }
}
