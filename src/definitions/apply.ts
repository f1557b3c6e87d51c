import { ReinsError } from '../core/errors.ts';
import type { OrgReader } from '../salesforce/org.ts';
import type { Store } from '../store/store.ts';
import { readYaml, type Source } from './read-yaml.ts';
import { type Bundle, type Report, review, save } from './save.ts';

interface ApplyOptions {
  /** Retires the saved definitions that the sources do not hold. */
  prune?: boolean | undefined;
}

/** Saves the definitions in YAML sources: all of them or, throwing `DefinitionsError`, none. Only admins may. */
export async function applyDefinitions(
  store: Store,
  org: OrgReader,
  sources: readonly Source[],
  options: ApplyOptions = {},
): Promise<Report> {
  return save(store, org, bundleOf(sources, options));
}

/** What `applyDefinitions` would find and change. It saves nothing, and returns errors instead of throwing them. */
export async function checkDefinitions(
  store: Store,
  org: OrgReader | undefined,
  sources: readonly Source[],
  options: ApplyOptions = {},
): Promise<Report> {
  return review(store, org, bundleOf(sources, options));
}

/** Test cases may share a folder with definitions. One whose first key is misspelt is still known by its steps. */
export function isTestCase(value: unknown): boolean {
  return value instanceof Object && ('case' in value || ('steps' in value && 'agent' in value));
}

function bundleOf(sources: readonly Source[], { prune }: ApplyOptions): Bundle {
  const { submissions: documents, errors } = readYaml(sources);
  const submissions = documents.filter(({ value }) => !isTestCase(value));
  if (submissions.length + errors.length === 0) {
    throw new ReinsError(
      'input',
      'no_definitions',
      'No definitions were found.',
      'Name a .yaml file that defines a tool or an agent, or a folder that holds some.',
    );
  }
  return { submissions, errors, retire: prune ? 'absent' : [] };
}
