import { ReinsError } from '../../../core/errors.ts';
import { applyDefinitions, checkDefinitions } from '../../../definitions/apply.ts';
import { labelOf } from '../../../definitions/definition.ts';
import type { Source } from '../../../definitions/read-yaml.ts';
import { type Report, requireAdmin } from '../../../definitions/save.ts';
import type { OrgReader } from '../../../salesforce/org.ts';
import type { Store } from '../../../store/store.ts';

/** Saves imported definitions, all or none. One that was saved or retired here is replaced only with `force`. */
export async function applyImported(store: Store, org: OrgReader, sources: Source[], force = false): Promise<Report> {
  await requireAdmin(org);
  const { changes } = await checkDefinitions(store, undefined, sources);
  const replaced = changes.filter(({ outcome, version }) => outcome !== 'unchanged' && version > 1);
  if (replaced.length > 0 && !force) {
    throw new ReinsError(
      'input',
      'version_conflict',
      `Nothing was imported, because these saved definitions would be replaced: ${replaced.map(labelOf).join(', ')}.`,
      'Import without --apply to compare them, or add --force to replace them.',
    );
  }
  return applyDefinitions(store, org, sources);
}
