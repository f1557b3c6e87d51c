import type * as f from '../schema/fields.ts';
import type { PicklistValue, Values } from '../schema/model.ts';
import { stageImplies } from '../schema/standard/sales.ts';
import type { Project } from './project.ts';
import type { Xml } from './xml.ts';

/** Which fields each standard value set feeds. */
const STANDARD_VALUE_SETS: Record<string, string[]> = {
  AccountOwnership: ['Account.Ownership'],
  AccountRating: ['Account.Rating', 'Lead.Rating'],
  AccountType: ['Account.Type'],
  CampaignStatus: ['Campaign.Status'],
  CampaignType: ['Campaign.Type'],
  CaseOrigin: ['Case.Origin'],
  CasePriority: ['Case.Priority'],
  CaseReason: ['Case.Reason'],
  CaseStatus: ['Case.Status'],
  CaseType: ['Case.Type'],
  ContactRole: ['OpportunityContactRole.Role'],
  EventSubject: ['Event.Subject'],
  Industry: ['Account.Industry', 'Lead.Industry'],
  LeadSource: ['Account.AccountSource', 'Contact.LeadSource', 'Lead.LeadSource', 'Opportunity.LeadSource'],
  LeadStatus: ['Lead.Status'],
  OpportunityStage: ['Opportunity.StageName'],
  OpportunityType: ['Opportunity.Type'],
  Product2Family: ['Product2.Family'],
  QuantityUnitOfMeasure: ['Product2.QuantityUnitOfMeasure'],
  QuoteStatus: ['Quote.Status'],
  Salutation: ['Contact.Salutation', 'Lead.Salutation'],
  TaskPriority: ['Task.Priority'],
  TaskStatus: ['Task.Status'],
  TaskSubject: ['Task.Subject'],
};

const closes = (value: Xml): Values => ({ IsClosed: value.flag('closed') });

const IMPLIED_BY: Record<string, (value: Xml) => Values> = {
  CaseStatus: closes,
  TaskStatus: closes,
  TaskPriority: (value) => ({ IsHighPriority: value.flag('highPriority') }),
  OpportunityStage: (value) =>
    stageImplies(
      value.number('probability', 0),
      value.text('forecastCategory') ?? 'Pipeline',
      value.flag('closed'),
      value.flag('won'),
    ),
};

/** The entries of each global value set, by name. */
export type GlobalValueSets = Map<string, Xml[]>;

function valuesOf(entries: Xml[], extra?: (entry: Xml) => Partial<PicklistValue>): f.Traits {
  const picklistValues = entries.map((entry) => ({
    value: entry.need('fullName'),
    label: entry.text('label') ?? entry.need('fullName'),
    active: !entry.has('isActive') || entry.flag('isActive'),
    ...extra?.(entry),
  }));
  return { picklistValues, defaultValue: entries.find((entry) => entry.flag('default'))?.text('fullName') };
}

/** Replaces the values of standard picklists, and returns the sets that custom ones may use. */
export async function loadValueSets(project: Project): Promise<GlobalValueSets> {
  await project.source.each('standardValueSet', ({ name, xml }) => {
    const targets = STANDARD_VALUE_SETS[name];
    if (!targets) throw new Error(`no field of the practice org uses the value set ${name}`);
    const traits = valuesOf(xml.all('standardValue'), (entry) => ({ implies: IMPLIED_BY[name]?.(entry) }));
    for (const [object = '', field = ''] of targets.map((target) => target.split('.'))) {
      Object.assign(project.field(project.object(object), field), traits);
    }
  });
  return new Map(project.source.take('globalValueSet').map(({ name, xml }) => [setKey(name), xml.all('customValue')]));
}

const setKey = (name: string): string => name.toLowerCase().replace(/__gvs$/, '');

/** What a custom field's `<valueSet>` says. */
export function valueSetTraits(valueSet: Xml, globalSets: GlobalValueSets): f.Traits {
  const globalName = valueSet.text('valueSetName');
  const entries = globalName ? globalSets.get(setKey(globalName)) : valueSet.child('valueSetDefinition').all('value');
  if (!entries) throw new Error(`the project has no global value set ${globalName}`);

  const controllerName = valueSet.text('controllingField');
  const validFor = (entry: Xml): string[] =>
    valueSet
      .all('valueSettings')
      .filter((setting) => setting.text('valueName') === entry.text('fullName'))
      .flatMap((setting) => setting.texts('controllingFieldValue'))
      .map((value) => ({ checked: 'true', unchecked: 'false' })[value] ?? value);
  return {
    ...valuesOf(entries, (entry) => (controllerName ? { validFor: validFor(entry) } : {})),
    restrictedPicklist: globalName !== undefined || valueSet.flag('restricted'),
    controllerName,
  };
}
