import { ReinsError } from '../core/errors.ts';
import type { OrgReader, OrgUser } from '../salesforce/org.ts';
import type { Store } from '../store/store.ts';
import type { Transaction } from '../store/transaction.ts';
import type { Change, Proposal } from './changes.ts';
import { checkAlone } from './check-alone.ts';
import { checkInOrg, type OrgFindings } from './check-in-org.ts';
import { checkPolicies } from './check-policies.ts';
import { checkTogether, type Review } from './check-together.ts';
import { checkWithheld } from './check-withheld.ts';
import { labelOf } from './definition.ts';
import { DefinitionsError, type Finding, inFileOrder, type Submission } from './findings.ts';
import { type Latest, readLatest } from './stored.ts';

export interface Bundle {
  submissions: Submission[];
  retire: Proposal['retire'];
  /** From documents that could not even be read. */
  errors?: Finding[];
}

export interface Report extends Review, OrgFindings {
  checkedInOrg: boolean;
}

/** Every check, and what saving would change. Without an org, tools are checked for shape alone. */
export async function review(store: Store, org: OrgReader | undefined, bundle: Bundle): Promise<Report> {
  return (await examine(store, org, bundle)).report;
}

/** Saves all of a bundle or, throwing `DefinitionsError`, none of it. */
export async function save(store: Store, org: OrgReader, bundle: Bundle): Promise<Report> {
  const admin = await requireAdmin(org);
  const { proposal, report } = await examine(store, org, bundle);
  if (report.errors.length > 0) throw new DefinitionsError(report.errors);
  return store.commit(async (tx) => {
    // Another admin may have saved while the org was being asked.
    const latest = await readLatest(tx.db);
    refuseOverwrite(proposal, latest);
    const { changes, errors } = checkTogether(proposal, latest);
    if (errors.length > 0) throw new DefinitionsError(errors);
    for (const change of changes) await write(tx, admin, change);
    return { ...report, changes };
  });
}

export async function requireAdmin(org: OrgReader): Promise<OrgUser> {
  const user = await org.user();
  if (user.admin) return user;
  throw new ReinsError(
    'policy',
    'admin_only',
    `Only admins change definitions, and ${user.username} does not have Customize Application.`,
    'Sign in as an admin, or ask one.',
  );
}

async function examine(
  store: Store,
  org: OrgReader | undefined,
  { submissions, retire, errors: unread = [] }: Bundle,
): Promise<{ proposal: Proposal; report: Report }> {
  const alone = submissions.map(checkAlone);
  const candidates = alone.flatMap(({ candidate }) => candidate ?? []);
  const proposal = { candidates, retire };
  const latest = await readLatest(store.db);
  const together = checkTogether(proposal, latest);
  const inOrg = org ? await checkInOrg(candidates, org) : { errors: [], drafts: [], warnings: [] };
  const policies = await checkPolicies(candidates, org);
  const withheld = org ? await checkWithheld(candidates, latest, org) : [];
  const report = {
    changes: together.changes,
    errors: inFileOrder([
      ...unread,
      ...alone.flatMap(({ errors }) => errors),
      ...together.errors,
      ...inOrg.errors,
      ...policies.errors,
    ]),
    warnings: inFileOrder([...together.warnings, ...inOrg.warnings, ...policies.warnings, ...withheld]),
    drafts: inFileOrder(inOrg.drafts),
    checkedInOrg: org !== undefined,
  };
  return { proposal, report };
}

function refuseOverwrite({ candidates, retire }: Proposal, latest: Latest): void {
  for (const { baseVersion, ...id } of [...candidates, ...(retire === 'absent' ? [] : retire)]) {
    const stored = latest.get(labelOf(id));
    const isFree = baseVersion === 0 && stored?.retired;
    if (baseVersion === undefined || baseVersion === (stored?.version ?? 0) || isFree) continue;
    throw new ReinsError(
      'input',
      'version_conflict',
      baseVersion === 0
        ? `The ${labelOf(id)} already exists.`
        : `The ${labelOf(id)} is now at version ${stored?.version ?? 0}, and this edit began from version ${baseVersion}.`,
      baseVersion === 0 ? 'Choose another name.' : 'Load the newest version, and make the change there.',
    );
  }
}

async function write(tx: Transaction, admin: OrgUser, change: Change): Promise<void> {
  const { type, name, version, outcome, before, after } = change;
  if (outcome === 'unchanged') return;
  const body = JSON.stringify(after ?? before);
  await tx.db
    .insertInto('definitions')
    .values({ type, name, version, retired: after ? 0 : 1, saved_by: admin.id, saved_at: tx.now, body })
    .execute();
  tx.audit({
    type: after ? 'definition.saved' : 'definition.retired',
    userId: admin.id,
    [type]: name,
    payload: { version, definition: after },
  });
  tx.advanceEpoch();
}
