import { ReinsError } from '../../core/errors.ts';
import { applyDefinitions, checkDefinitions } from '../../definitions/apply.ts';
import { type Report, requireAdmin } from '../../definitions/save.ts';
import type { OrgReader } from '../../salesforce/org.ts';
import type { Store } from '../../store/store.ts';
import { putDeploy } from './status.ts';
import { readToolRecords } from './tool-record.ts';

export interface ImportOptions {
  /** Reports what would change, and saves nothing. */
  check?: boolean | undefined;
  /** Lets the org's version take the place of a saved tool that differs from it. */
  force?: boolean | undefined;
}

/** Saves the tools that were deployed to the org, with every check of `apply`: all of them, or none. */
export async function importTools(store: Store, org: OrgReader, { check, force }: ImportOptions = {}): Promise<Report> {
  const admin = await requireAdmin(org);
  const sources = await readToolRecords(org);
  if (sources.length === 0) {
    throw new ReinsError(
      'input',
      'no_definitions',
      'This org holds no Reins tools.',
      '"reins deploy" puts them there.',
    );
  }
  const review = await checkDefinitions(store, org, sources);
  if (check) return review;
  // A new tool starts at version 1, so anything later was saved, or retired, here.
  const overwritten = review.changes.filter(({ outcome, version }) => outcome !== 'unchanged' && version > 1);
  if (overwritten.length > 0 && !force) {
    throw new ReinsError(
      'input',
      'version_conflict',
      `What is saved here differs from the org for: ${overwritten.map(({ name }) => name).join(', ')}.`,
      "Deploy them to keep what is here, or import with --force to take the org's.",
    );
  }
  const report = await applyDefinitions(store, org, sources);
  await store.commit(async (tx) => {
    for (const { type, name: tool, version } of report.changes) {
      if (type === 'tool') await putDeploy(tx, { tool, version, user_id: admin.id }, 'in-org');
    }
  });
  return report;
}
