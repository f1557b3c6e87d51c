import { findField, picklistValuesOf } from '../../salesforce/fields.ts';
import { type ObjectDescribe, type OrgReader, undefinedIfRefused } from '../../salesforce/org.ts';
import { valuesOf } from './field-shape.ts';

/** The standard picklists that admins commonly change, by the value set behind each. */
const VALUE_SETS: Record<string, Record<string, string>> = {
  Account: { Type: 'AccountType', Industry: 'Industry', Rating: 'AccountRating', AccountSource: 'LeadSource' },
  Campaign: { Status: 'CampaignStatus', Type: 'CampaignType' },
  Case: {
    Status: 'CaseStatus',
    Origin: 'CaseOrigin',
    Priority: 'CasePriority',
    Reason: 'CaseReason',
    Type: 'CaseType',
  },
  Contact: { LeadSource: 'LeadSource' },
  Lead: { Status: 'LeadStatus', LeadSource: 'LeadSource', Industry: 'Industry', Rating: 'AccountRating' },
  Opportunity: { StageName: 'OpportunityStage', Type: 'OpportunityType', LeadSource: 'LeadSource' },
  Product2: { Family: 'Product2Family' },
  Task: { Status: 'TaskStatus' },
};

/** What a value means, such as closed, is in the setup object of the set's name. From metadata's names to its fields. */
const MEANINGS: Record<string, Record<string, string>> = {
  CaseStatus: { closed: 'IsClosed' },
  TaskStatus: { closed: 'IsClosed' },
  OpportunityStage: {
    closed: 'IsClosed',
    won: 'IsWon',
    probability: 'DefaultProbability',
    forecastCategory: 'ForecastCategory',
  },
};

/** The object's standard picklists that differ from the practice org's. One whose meanings cannot be read has no `values`. */
export async function changedValueSets(
  org: OrgReader,
  object: ObjectDescribe,
  practice: ObjectDescribe,
): Promise<{ name: string; values: object[] | undefined }[]> {
  const changed = [];
  for (const [fieldName, name] of Object.entries(VALUE_SETS[object.name] ?? {})) {
    const [field, usual] = [findField(object, fieldName), findField(practice, fieldName)];
    if (!field || !usual || picklistValuesOf(field).join('\n') === picklistValuesOf(usual).join('\n')) continue;
    changed.push({ name, values: await withMeanings(org, name, valuesOf(field)).catch(undefinedIfRefused) });
  }
  return changed;
}

async function withMeanings(org: OrgReader, set: string, values: { fullName: string }[]): Promise<object[]> {
  const meanings = Object.entries(MEANINGS[set] ?? {});
  if (meanings.length === 0) return values;
  const { records } = await org.query(`SELECT ApiName, ${meanings.map(([, field]) => field).join(', ')} FROM ${set}`);
  return values.map((value) => {
    const row = records.find(({ ApiName }) => ApiName === value.fullName);
    return { ...value, ...Object.fromEntries(meanings.map(([key, field]) => [key, row?.[field] ?? undefined])) };
  });
}
