import { ReinsError } from '../../core/errors.ts';
import { suggest } from '../../core/nearest.ts';
import type { Phrase } from '../../core/phrase.ts';
import { OrgError, type OrgReader, undefinedIfRefused } from '../../salesforce/org.ts';
import { quote } from '../../salesforce/soql/literals.ts';
import type { Reach } from '../kind.ts';

/** Whether code ignores the user's permissions, and how the card says so. */
export interface RunMode {
  systemMode: NonNullable<Reach['systemMode']>;
  notes: Phrase[];
}

/** What an invocable kind knows about the thing that it runs. */
export interface Executor {
  /** Its folder under `/actions/custom`. */
  family: 'apex' | 'flow' | 'generatePromptResponse';
  /** As an error message calls it. */
  noun: string;
  name: string;
  title(label: string): Phrase;
  mode(org: OrgReader, name: string): Promise<RunMode>;
}

/** One input, as the action's describe has it. Orgs differ in the letter case of `type` and of `sobjectType`. */
export interface Parameter {
  name: string;
  label?: string | null;
  description?: string | null;
  /** Null for an Apex-defined type. */
  type: string | null;
  required?: boolean;
  maxOccurs?: number;
  apexClass?: string | null;
  sobjectType?: string | null;
  sObjectType?: string | null;
  picklistValues?: { value: string; active?: boolean }[] | null;
}

export interface ActionDescribe {
  name?: string;
  label?: string | null;
  inputs: Parameter[];
  outputs?: Parameter[];
}

export function pathOf({ family, name }: Pick<Executor, 'family' | 'name'>): string {
  return `/actions/custom/${family}/${name}`;
}

/** The actions of one family that this user may run. An org without the feature has none. */
export async function listActions(
  org: OrgReader,
  family: Executor['family'],
): Promise<{ name: string; label?: string }[]> {
  const listed = await org.get<{ actions: { name: string }[] }>(`/actions/custom/${family}`).catch(undefinedIfRefused);
  return listed?.actions ?? [];
}

/** Throws `action_not_found` for what is not in the org, which lets a tool be saved ahead of its deploy. */
export async function describeAction(
  org: OrgReader,
  executor: Pick<Executor, 'family' | 'noun' | 'name'>,
): Promise<ActionDescribe> {
  try {
    return await org.get<ActionDescribe>(pathOf(executor));
  } catch (error) {
    if (!(error instanceof OrgError) || error.status !== 404) throw error;
  }
  const { family, noun, name } = executor;
  const names = (await listActions(org, family)).map((action) => action.name);
  const message = `The org has no ${noun} ${name}, or this user may not run it.`;
  throw new ReinsError(
    'salesforce',
    'action_not_found',
    message,
    suggest(name, names, 'Deploy it, and give the user access.'),
  );
}

/** The SOQL condition that finds a component by its name, which for a packaged one is `ns__Name`. */
export function namedBy(field: string, name: string): string {
  const [, namespace, local = name] = /^(\w+?)__(\w+)$/.exec(name) ?? [];
  return `${field} = ${quote(local)} AND NamespacePrefix = ${namespace ? quote(namespace) : 'null'}`;
}
