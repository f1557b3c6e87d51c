import { ReinsError } from '../core/errors.ts';
import type { OrgReader } from '../salesforce/org.ts';
import type { Store } from '../store/store.ts';
import { type DefinitionId, labelOf } from './definition.ts';
import { type Report, review, save } from './save.ts';
import { listVersions } from './stored.ts';

// One definition at a time, as plain objects. Each change names the version that its author was looking at, and fails
// with `version_conflict` when someone else has saved since.

/** `baseVersion` is 0 for a new definition. */
export function saveDefinition(store: Store, org: OrgReader, value: unknown, baseVersion: number): Promise<Report> {
  return save(store, org, { submissions: [{ value, baseVersion }], retire: [] });
}

/** Checks definitions and compares them with what is stored, saving nothing. Each change holds both sides. */
export function diffDefinitions(
  store: Store,
  org: OrgReader | undefined,
  values: readonly unknown[],
  { prune = false } = {},
): Promise<Report> {
  return review(store, org, { submissions: values.map((value) => ({ value })), retire: prune ? 'absent' : [] });
}

/** Saves an earlier version again as the newest, after today's checks. It also brings back a retired definition. */
export async function restoreVersion(
  store: Store,
  org: OrgReader,
  id: DefinitionId & { version: number },
  baseVersion: number,
): Promise<Report> {
  const earlier = (await listVersions(store.db, id)).find(({ version }) => version === id.version);
  if (!earlier) throw notFound(`version ${id.version} of the ${labelOf(id)}`);
  return saveDefinition(store, org, earlier.definition, baseVersion);
}

/** Takes a definition out of use, and keeps its versions. A tool that an agent still has is refused. */
export async function retireDefinition(
  store: Store,
  org: OrgReader,
  id: DefinitionId,
  baseVersion: number,
): Promise<Report> {
  if ((await listVersions(store.db, id)).length === 0) throw notFound(`saved ${labelOf(id)}`);
  return save(store, org, { submissions: [], retire: [{ ...id, baseVersion }] });
}

export function notFound(what: string): ReinsError {
  return new ReinsError('input', 'definition_not_found', `There is no ${what}.`, 'Choose one from the list.');
}
