import * as f from '../fields.ts';
import { type ObjectSpec, RECORD_FIELDS, USER_OWNER } from '../objects.ts';
import { RECENT_USE } from './customers.ts';

/** Counts the campaign's children that have a value in `flag`. */
function count(childObject: string, flag: string): f.FieldSpec {
  return f.integer(f.SYSTEM, f.REQUIRED, {
    rollUp: { operation: 'count', childObject, foreignKey: 'CampaignId', includes: (read) => Boolean(read(flag)) },
  });
}

const Campaign: ObjectSpec = {
  keyPrefix: '701',
  searchable: true,
  activities: true,
  fields: {
    Name: f.text(80, f.NAME, f.ID_LOOKUP),
    ParentId: f.lookup('Campaign', f.children('ChildCampaigns'), f.label('Parent Campaign ID')),
    Type: f.picklist(['Conference', 'Webinar', 'Trade Show', 'Public Relations', 'Partners', 'Email', 'Other']),
    Status: f.picklist(['Planned', 'In Progress', 'Completed', 'Aborted'], f.defaultsTo('Planned')),
    StartDate: f.date(),
    EndDate: f.date(),
    ExpectedRevenue: f.currency(18, 0),
    BudgetedCost: f.currency(18, 0),
    ActualCost: f.currency(18, 0),
    ExpectedResponse: f.percent(10, 2),
    NumberSent: f.number(18, 0),
    IsActive: f.checkbox(f.label('Active')),
    Description: f.longText(32000),
    NumberOfLeads: count('CampaignMember', 'LeadId'),
    NumberOfContacts: count('CampaignMember', 'ContactId'),
    NumberOfResponses: count('CampaignMember', 'HasResponded'),
    NumberOfOpportunities: count('Opportunity', 'Id'),
    NumberOfWonOpportunities: count('Opportunity', 'IsWon'),
    OwnerId: USER_OWNER,
    ...RECORD_FIELDS,
    ...RECENT_USE,
  },
};

const OF_CAMPAIGN: Partial<ObjectSpec> = { sharing: 'ControlledByParent', sharingParents: ['CampaignId'] };
const MEMBER_OF = [f.children('CampaignMembers'), f.CASCADE, f.ALWAYS_VISIBLE, f.SET_ONCE];

const fromPerson = (field: string): f.Traits =>
  f.derived(({ read }) => read(`Contact.${field}`) ?? read(`Lead.${field}`));

const CampaignMember: ObjectSpec = {
  keyPrefix: '00v',
  ...OF_CAMPAIGN,
  fields: {
    CampaignId: f.lookup('Campaign', ...MEMBER_OF, f.REQUIRED),
    LeadId: f.lookup('Lead', ...MEMBER_OF),
    ContactId: f.lookup('Contact', ...MEMBER_OF),
    Status: f.picklist(
      [f.choice('Sent', { HasResponded: false }), f.choice('Responded', { HasResponded: true })],
      f.ALWAYS_VISIBLE,
      f.defaultsTo('Sent'),
    ),
    HasResponded: f.checkbox(f.SYSTEM, f.label('Responded')),
    Name: f.text(255, fromPerson('Name'), { nameField: true }),
    Type: f.text(
      40,
      f.derived(({ read }) => (read('ContactId') ? 'Contact' : 'Lead')),
    ),
    ...RECORD_FIELDS,
  },
};

const CampaignMemberStatus: ObjectSpec = {
  keyPrefix: '01Y',
  labelPlural: 'Campaign Member Statuses',
  ...OF_CAMPAIGN,
  fields: {
    CampaignId: f.lookup('Campaign', f.children('CampaignMemberStatuses'), f.CASCADE, f.REQUIRED, f.SET_ONCE),
    Label: f.text(765, f.NAME, f.label('Member Status')),
    SortOrder: f.integer(f.ALWAYS_VISIBLE),
    IsDefault: f.checkbox(f.ALWAYS_VISIBLE),
    HasResponded: f.checkbox(f.ALWAYS_VISIBLE, f.label('Responded')),
    ...RECORD_FIELDS,
  },
};

export const MARKETING_OBJECTS = { Campaign, CampaignMember, CampaignMemberStatus };
