import { saveError } from '../errors.ts';
import type { Draft } from '../records/draft.ts';
import { parseId } from '../records/formats.ts';
import { formulaScope } from '../records/read.ts';

/** Runs the active rule on creates and updates alike, unless `Sforce-Auto-Assign` is FALSE or names another rule. */
export function assignOwner({ session, object, row }: Draft): void {
  const rules = session.store.model.assignmentRules.filter((rule) => rule.object === object.name);
  const header = session.headers?.['sforce-auto-assign']?.trim() || 'TRUE';
  if (rules.length === 0 || /^false$/i.test(header)) return;
  const byDefault = /^true$/i.test(header);
  const rule = rules.find(({ id, active }) => (byDefault ? active : id === parseId(header)));
  if (!rule && !byDefault) throw saveError('INVALID_ASSIGNMENT_RULE', `invalid assignment rule: ${header}`);
  const scope = formulaScope(session, object, row);
  const entry = rule?.entries.find(({ matches }) => matches(scope));
  if (entry) row.OwnerId = entry.ownerId;
}
