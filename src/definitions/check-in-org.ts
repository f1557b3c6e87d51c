import { ReinsError } from '../core/errors.ts';
import { isOutage, type OrgReader } from '../salesforce/org.ts';
import { blame } from './blame.ts';
import { checkAccessInOrg } from './check-access.ts';
import { about, type Candidate } from './check-alone.ts';
import { checkAudience } from './check-audience.ts';
import type { Finding, Path } from './findings.ts';
import { toTool } from './load-catalog.ts';
import { checkPicklists } from './merge-fields.ts';

/** What a kind throws when its class, Flow or template is not in the org. */
const NOT_IN_ORG = 'action_not_found';

export interface OrgFindings {
  errors: Finding[];
  /** Tools that can be saved, and are withheld until what they run is in the org. */
  drafts: Finding[];
  warnings: Finding[];
}

/** Prepares each tool as the org's user would get it. Throws when the org cannot answer, since then nothing is known. */
export async function checkInOrg(candidates: Candidate[], org: OrgReader): Promise<OrgFindings> {
  const context = { org, user: await org.user() };
  const found: OrgFindings = { errors: [], drafts: [], warnings: [] };
  const attempt = async (candidate: Candidate, check: Promise<unknown>, path?: Path): Promise<void> => {
    try {
      await check;
    } catch (error) {
      if (!(error instanceof ReinsError) || isOutage(error)) throw error;
      const { code, message, next = 'Change the definition to match the org.' } = error.problem;
      const at = path ? { path } : blame(candidate.definition ?? {}, message);
      const finding = about(candidate, { ...at, message, fix: next });
      (code === NOT_IN_ORG ? found.drafts : found.errors).push(finding);
    }
  };
  await Promise.all(
    candidates.flatMap((candidate) => {
      if (!candidate.definition) return [];
      if (!('tool' in candidate.definition)) {
        return [
          attempt(candidate, checkPicklists(candidate.definition.prompt ?? '', org)),
          checkAccessInOrg(candidate.definition, org).then((remarks) => {
            found.errors.push(...remarks.map((remark) => about(candidate, remark)));
          }),
          checkAudience(candidate.definition, org).then((remarks) => {
            found.warnings.push(...remarks.map((remark) => about(candidate, remark)));
          }),
        ];
      }
      const { prepare, scope } = toTool(candidate.definition, 0);
      return [
        attempt(candidate, prepare(context)),
        ...scope.objects.map((object, index) => attempt(candidate, org.describe(object), ['scope', 'objects', index])),
      ];
    }),
  );
  return found;
}
