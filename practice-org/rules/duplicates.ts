import { OrgError } from '../errors.ts';
import { type Draft, isChanged } from '../records/draft.ts';
import { formulaScope } from '../records/read.ts';
import { visibleField } from '../records/session.ts';
import { readableRows } from '../records/sharing.ts';
import { keyOf, type Row } from '../records/table.ts';
import type { DuplicateRule } from '../schema/automation.ts';

const MAX_MATCHES = 100;

/** An alert blocks too, unless `Sforce-Duplicate-Rule-Header` has `allowSave=true`. */
export function checkDuplicates(draft: Draft): void {
  const { session, object, row, before } = draft;
  const asks = (option: string): boolean =>
    new RegExp(`\\b${option}\\s*=\\s*true`, 'i').test(session.headers?.['sforce-duplicate-rule-header'] ?? '');
  for (const rule of session.store.model.duplicateRules) {
    const reaction = before ? rule.onUpdate : rule.onCreate;
    if (rule.object !== object.name || reaction === 'allow') continue;
    if (!rule.fields.some(({ field }) => isChanged(draft, field.name))) continue;
    const found = matchesOf(draft, rule);
    if (found.length === 0 || !rule.applies(formulaScope(session, object, row))) continue;
    if (reaction === 'alert' && asks('allowSave')) continue;

    const readable = found.filter(readableRows(session, object));
    if (readable.length === 0 && rule.enforcesSharing && asks('runAsCurrentUser')) continue;
    const result = duplicateResult(draft, rule, readable.slice(0, MAX_MATCHES), asks('includeRecordDetails'));
    const extra = { duplicateResult: { allowSave: reaction === 'alert', ...result } };
    throw new OrgError('DUPLICATES_DETECTED', rule.message, { fields: [], extra });
  }
}

function matchesOf({ session, object, row }: Draft, { fields }: DuplicateRule): Row[] {
  const filled = fields.map(({ field }) => field).filter(({ name }) => (row[name] ?? null) !== null);
  if (fields.some(({ field, matchesBlank }) => !matchesBlank && !filled.includes(field))) return [];
  // An address or a number is shared by far fewer records than a name.
  const key = filled.find(({ type }) => type === 'email' || type === 'phone') ?? filled[0];
  if (!key) return [];
  const agrees = (other: Row): boolean =>
    fields.every(({ field }) => keyOf(field, other[field.name]) === keyOf(field, row[field.name]));
  return session.store
    .table(object)
    .find(key, row[key.name] ?? null)
    .filter((other) => other.Id !== row.Id && agrees(other));
}

function duplicateResult(
  { session, object }: Draft,
  rule: DuplicateRule,
  matches: Row[],
  withDetails: boolean,
): object {
  const shown = rule.fields
    .map(({ field }) => field.name)
    .filter((name) => withDetails && visibleField(session, object, name));
  const matchRecords = matches.map((match) => ({
    additionalInformation: [],
    fieldDiffs: [],
    matchConfidence: 100,
    record: {
      attributes: { type: object.name },
      Id: match.Id,
      ...Object.fromEntries(shown.map((name) => [name, match[name] ?? null])),
    },
  }));
  const matchResult = { entityType: object.name, errors: [], matchEngine: 'ExactMatchEngine', rule: rule.matchingRule };
  return {
    duplicateRule: rule.name,
    duplicateRuleEntityType: object.name,
    errorMessage: rule.message,
    matchResults: [{ ...matchResult, matchRecords, size: matchRecords.length, success: true }],
  };
}
