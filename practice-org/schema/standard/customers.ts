import * as f from '../fields.ts';
import { type ObjectSpec, RECORD_FIELDS, USER_OR_QUEUE_OWNER, USER_OWNER } from '../objects.ts';

export const LEAD_SOURCES = ['Web', 'Phone Inquiry', 'Partner Referral', 'Purchased List', 'Other'];
const RATINGS = ['Hot', 'Warm', 'Cold'];
const INDUSTRIES = `Agriculture, Apparel, Banking, Biotechnology, Chemicals, Communications, Construction, Consulting,
  Education, Electronics, Energy, Engineering, Entertainment, Environmental, Finance, Food & Beverage, Government,
  Healthcare, Hospitality, Insurance, Machinery, Manufacturing, Media, Not For Profit, Recreation, Retail, Shipping,
  Technology, Telecommunications, Transportation, Utilities, Other`.split(/,\s+/);

const NAME_PART: f.Traits = { compoundFieldName: 'Name', ...f.ALWAYS_VISIBLE };

export const PERSON_NAME: f.FieldSpecs = {
  LastName: f.text(80, f.REQUIRED, NAME_PART),
  FirstName: f.text(40, NAME_PART),
  Name: f.text(
    121,
    f.NAME,
    f.label('Full Name'),
    f.derived(({ read }) => [read('FirstName'), read('LastName')].filter(Boolean).join(' ')),
  ),
};

const SALUTATION = f.picklist(['Mr.', 'Ms.', 'Mrs.', 'Dr.', 'Prof.', 'Mx.'], NAME_PART, { length: 40 });

export const RECENT_USE: f.FieldSpecs = {
  LastActivityDate: f.date(f.SYSTEM, f.label('Last Activity')),
  LastViewedDate: f.dateTime(f.SYSTEM),
  LastReferencedDate: f.dateTime(f.SYSTEM),
};

const Account: ObjectSpec = {
  keyPrefix: '001',
  searchable: true,
  activities: true,
  feedEnabled: true,
  fields: {
    Name: f.text(255, f.NAME, f.label('Account Name')),
    Type: f.picklist(
      [
        'Prospect',
        'Customer - Direct',
        'Customer - Channel',
        'Channel Partner / Reseller',
        'Installation Partner',
        'Technology Partner',
        'Other',
      ],
      f.label('Account Type'),
    ),
    ParentId: f.lookup('Account', f.children('ChildAccounts'), f.label('Parent Account ID')),
    ...f.address('Billing'),
    ...f.address('Shipping'),
    Phone: f.phone(f.label('Account Phone')),
    Fax: f.phone(f.label('Account Fax')),
    AccountNumber: f.text(40),
    Website: f.url(),
    Sic: f.text(20, f.label('SIC Code')),
    SicDesc: f.text(80, f.label('SIC Description')),
    Industry: f.picklist(INDUSTRIES),
    AnnualRevenue: f.currency(18, 0),
    NumberOfEmployees: f.integer(f.label('Employees')),
    Ownership: f.picklist(['Public', 'Private', 'Subsidiary', 'Other']),
    TickerSymbol: f.text(20),
    Description: f.longText(32000, f.label('Account Description')),
    Rating: f.picklist(RATINGS, f.label('Account Rating')),
    Site: f.text(80, f.label('Account Site')),
    AccountSource: f.picklist(LEAD_SOURCES),
    OwnerId: USER_OWNER,
    MasterRecordId: f.lookup('Account', f.SYSTEM),
    ...RECORD_FIELDS,
    ...RECENT_USE,
  },
};

const Contact: ObjectSpec = {
  keyPrefix: '003',
  searchable: true,
  feedEnabled: true,
  sharing: 'ControlledByParent',
  sharingParents: ['AccountId'],
  fields: {
    AccountId: f.lookup('Account', f.children('Contacts'), f.CASCADE),
    ...PERSON_NAME,
    Salutation: SALUTATION,
    ...f.address('Other'),
    ...f.address('Mailing'),
    Phone: f.phone(f.label('Business Phone')),
    Fax: f.phone(f.label('Business Fax')),
    MobilePhone: f.phone(),
    HomePhone: f.phone(),
    OtherPhone: f.phone(),
    AssistantPhone: f.phone(f.label('Asst. Phone')),
    ReportsToId: f.lookup('Contact'),
    Email: f.email(f.ID_LOOKUP),
    Title: f.text(128),
    Department: f.text(80),
    AssistantName: f.text(40, f.label("Assistant's Name")),
    LeadSource: f.picklist(LEAD_SOURCES),
    Birthdate: f.date(),
    Description: f.longText(32000, f.label('Contact Description')),
    HasOptedOutOfEmail: f.checkbox(f.label('Email Opt Out')),
    DoNotCall: f.checkbox(),
    EmailBouncedReason: f.text(255, f.ALWAYS_VISIBLE),
    EmailBouncedDate: f.dateTime(f.ALWAYS_VISIBLE),
    OwnerId: USER_OWNER,
    MasterRecordId: f.lookup('Contact', f.SYSTEM),
    ...RECORD_FIELDS,
    ...RECENT_USE,
  },
};

const Lead: ObjectSpec = {
  keyPrefix: '00Q',
  searchable: true,
  feedEnabled: true,
  fields: {
    ...PERSON_NAME,
    Salutation: SALUTATION,
    Title: f.text(128),
    Company: f.text(255, f.REQUIRED),
    ...f.address(''),
    Phone: f.phone(),
    MobilePhone: f.phone(),
    Fax: f.phone(),
    Email: f.email(f.ID_LOOKUP),
    Website: f.url(),
    Description: f.longText(32000),
    LeadSource: f.picklist(LEAD_SOURCES),
    Status: f.picklist(
      ['Open - Not Contacted', 'Working - Contacted', 'Closed - Converted', 'Closed - Not Converted'],
      f.REQUIRED,
      f.defaultsTo('Open - Not Contacted'),
    ),
    Industry: f.picklist(INDUSTRIES),
    Rating: f.picklist(RATINGS),
    AnnualRevenue: f.currency(18, 0),
    NumberOfEmployees: f.integer(f.label('Employees')),
    HasOptedOutOfEmail: f.checkbox(f.label('Email Opt Out')),
    DoNotCall: f.checkbox(),
    IsConverted: f.checkbox(f.SET_ONCE, f.ALWAYS_VISIBLE, f.label('Converted')),
    ConvertedDate: f.date(f.SYSTEM),
    ConvertedAccountId: f.lookup('Account', f.SYSTEM),
    ConvertedContactId: f.lookup('Contact', f.SYSTEM),
    ConvertedOpportunityId: f.lookup('Opportunity', f.SYSTEM),
    IsUnreadByOwner: f.checkbox(f.ALWAYS_VISIBLE, f.label('Unread By Owner')),
    OwnerId: USER_OR_QUEUE_OWNER,
    MasterRecordId: f.lookup('Lead', f.SYSTEM),
    ...RECORD_FIELDS,
    ...RECENT_USE,
  },
};

export const CUSTOMER_OBJECTS = { Account, Contact, Lead };
