import * as f from '../fields.ts';
import type { FormulaScope, PicklistValue, Value, Values } from '../model.ts';
import { type ObjectSpec, RECORD_FIELDS, USER_OR_QUEUE_OWNER, USER_OWNER } from '../objects.ts';
import { LEAD_SOURCES, RECENT_USE } from './customers.ts';

const FORECAST_NAMES: Record<string, string> = {
  Omitted: 'Omitted',
  Pipeline: 'Pipeline',
  BestCase: 'Best Case',
  MostLikely: 'Most Likely',
  Forecast: 'Commit',
  Closed: 'Closed',
};

export function stageImplies(Probability: number, category: string, IsClosed = false, IsWon = false): Values {
  const ForecastCategoryName = FORECAST_NAMES[category] ?? category;
  return { Probability, IsClosed, IsWon, ForecastCategory: category, ForecastCategoryName };
}

const open = (name: string, probability: number): PicklistValue =>
  f.choice(name, stageImplies(probability, 'Pipeline'));

const STAGES = [
  open('Prospecting', 10),
  open('Qualification', 10),
  open('Needs Analysis', 20),
  open('Value Proposition', 50),
  open('Id. Decision Makers', 60),
  open('Perception Analysis', 70),
  open('Proposal/Price Quote', 75),
  open('Negotiation/Review', 90),
  f.choice('Closed Won', stageImplies(100, 'Closed', true, true)),
  f.choice('Closed Lost', stageImplies(0, 'Omitted', true)),
];

/** The product of two fields over `divisor`, to the cent. */
function product(left: string, right: string, divisor = 1): (scope: FormulaScope) => Value {
  return ({ read }) => {
    const [a, b] = [read(left), read(right)];
    return typeof a === 'number' && typeof b === 'number' ? Math.round((a * b * 100) / divisor) / 100 : null;
  };
}

function fromCloseDate(pick: (year: number, month: number) => number): f.Traits {
  return f.derived(({ read }) => {
    const closeDate = read('CloseDate');
    return typeof closeDate === 'string' ? pick(Number(closeDate.slice(0, 4)), Number(closeDate.slice(5, 7))) : null;
  });
}

const Opportunity: ObjectSpec = {
  keyPrefix: '006',
  labelPlural: 'Opportunities',
  searchable: true,
  activities: true,
  feedEnabled: true,
  fields: {
    AccountId: f.lookup('Account', f.children('Opportunities'), f.CASCADE),
    IsPrivate: f.checkbox(f.label('Private')),
    Name: f.text(120, f.NAME, f.ID_LOOKUP),
    Description: f.longText(32000),
    StageName: f.picklist(STAGES, f.REQUIRED, f.label('Stage')),
    Amount: f.currency(18, 2),
    Probability: f.percent(3, 0, f.DEFAULTED, f.label('Probability (%)')),
    ExpectedRevenue: f.currency(18, 2, f.derived(product('Amount', 'Probability', 100)), f.label('Expected Amount'), {
      permissionable: true,
    }),
    TotalOpportunityQuantity: f.number(18, 2, f.label('Quantity')),
    CloseDate: f.date(f.REQUIRED),
    Type: f.picklist(
      [
        'Existing Customer - Upgrade',
        'Existing Customer - Replacement',
        'Existing Customer - Downgrade',
        'New Customer',
      ],
      f.label('Opportunity Type'),
    ),
    NextStep: f.text(255),
    LeadSource: f.picklist(LEAD_SOURCES),
    IsClosed: f.checkbox(f.SYSTEM, f.label('Closed')),
    IsWon: f.checkbox(f.SYSTEM, f.label('Won')),
    ForecastCategory: f.picklist(Object.keys(FORECAST_NAMES), f.SYSTEM, f.REQUIRED, f.RESTRICTED, { length: 40 }),
    ForecastCategoryName: f.picklist(
      ['Omitted', 'Pipeline', 'Best Case', 'Commit', 'Closed'],
      f.ALWAYS_VISIBLE,
      f.DEFAULTED,
      f.RESTRICTED,
      f.label('Forecast Category'),
    ),
    CampaignId: f.lookup('Campaign', f.children('Opportunities')),
    ContactId: f.lookup('Contact', f.children('Opportunities'), f.SET_ONCE, f.ALWAYS_VISIBLE, {
      relationshipName: undefined,
    }),
    HasOpportunityLineItem: f.checkbox(f.SYSTEM, f.label('Has Line Item')),
    Pricebook2Id: f.lookup(
      'Pricebook2',
      f.children('Opportunities'),
      f.ALWAYS_VISIBLE,
      f.DEFAULTED,
      f.label('Price Book ID'),
    ),
    FiscalQuarter: f.integer(fromCloseDate((_, month) => Math.ceil(month / 3))),
    FiscalYear: f.integer(fromCloseDate((year) => year)),
    OwnerId: USER_OWNER,
    ...RECORD_FIELDS,
    ...RECENT_USE,
  },
};

const OF_OPPORTUNITY: Partial<ObjectSpec> = { sharing: 'ControlledByParent', sharingParents: ['OpportunityId'] };

const OpportunityContactRole: ObjectSpec = {
  keyPrefix: '00K',
  idLabel: 'Contact Role ID',
  ...OF_OPPORTUNITY,
  fields: {
    OpportunityId: f.lookup('Opportunity', f.children('OpportunityContactRoles'), f.CASCADE, f.REQUIRED, f.SET_ONCE),
    ContactId: f.lookup('Contact', f.children('OpportunityContactRoles'), f.CASCADE, f.REQUIRED),
    Role: f.picklist(['Business User', 'Decision Maker', 'Economic Buyer', 'Influencer', 'Other'], f.ALWAYS_VISIBLE),
    IsPrimary: f.checkbox(f.ALWAYS_VISIBLE, f.label('Primary')),
    ...RECORD_FIELDS,
  },
};

const Product2: ObjectSpec = {
  keyPrefix: '01t',
  label: 'Product',
  searchable: true,
  activities: true,
  fields: {
    Name: f.text(255, f.NAME, f.ID_LOOKUP, f.label('Product Name')),
    ProductCode: f.text(255),
    Description: f.textArea({ length: 4000 }, f.UNGROUPABLE, f.label('Product Description')),
    IsActive: f.checkbox(f.ALWAYS_VISIBLE, f.label('Active')),
    Family: f.picklist(['None'], f.label('Product Family')),
    ExternalId: f.text(255),
    QuantityUnitOfMeasure: f.picklist(['Each']),
    StockKeepingUnit: f.text(180, f.label('Product SKU')),
    IsArchived: f.checkbox(f.SYSTEM, f.label('Archived')),
    ...RECORD_FIELDS,
  },
};

const Pricebook2: ObjectSpec = {
  keyPrefix: '01s',
  label: 'Price Book',
  searchable: true,
  fields: {
    Name: f.text(255, f.NAME, f.ID_LOOKUP, f.label('Price Book Name')),
    Description: f.text(255, f.ALWAYS_VISIBLE),
    IsActive: f.checkbox(f.ALWAYS_VISIBLE, f.label('Active')),
    IsArchived: f.checkbox(f.SYSTEM, f.label('Archived')),
    IsStandard: f.checkbox(f.SYSTEM, f.label('Is Standard Price Book')),
    ...RECORD_FIELDS,
  },
};

const ENTRY_OF = [f.children('PricebookEntries'), f.CASCADE, f.REQUIRED, f.SET_ONCE];

const PricebookEntry: ObjectSpec = {
  keyPrefix: '01u',
  label: 'Price Book Entry',
  labelPlural: 'Price Book Entries',
  fields: {
    Name: f.text(255, f.copyOf('Product2.Name'), { nameField: true }, f.label('Product Name')),
    Pricebook2Id: f.lookup('Pricebook2', ...ENTRY_OF, f.label('Price Book ID')),
    Product2Id: f.lookup('Product2', ...ENTRY_OF, f.label('Product ID')),
    UnitPrice: f.currency(18, 2, f.REQUIRED, f.label('List Price')),
    IsActive: f.checkbox(f.ALWAYS_VISIBLE, f.label('Active')),
    UseStandardPrice: f.checkbox(f.ALWAYS_VISIBLE),
    ProductCode: f.text(255, f.copyOf('Product2.ProductCode')),
    ...RECORD_FIELDS,
  },
};

const OpportunityLineItem: ObjectSpec = {
  keyPrefix: '00k',
  label: 'Opportunity Product',
  ...OF_OPPORTUNITY,
  fields: {
    OpportunityId: f.lookup('Opportunity', f.children('OpportunityLineItems'), f.CASCADE, f.REQUIRED, f.SET_ONCE),
    PricebookEntryId: f.lookup(
      'PricebookEntry',
      f.children('OpportunityLineItems'),
      f.RESTRICT,
      f.ALWAYS_VISIBLE,
      f.SET_ONCE,
    ),
    Product2Id: f.lookup('Product2', f.ALWAYS_VISIBLE, f.SET_ONCE, f.label('Product ID')),
    ProductCode: f.text(255, f.copyOf('PricebookEntry.Product2.ProductCode')),
    Name: f.text(
      376,
      { nameField: true },
      f.derived(({ read }) => `${read('Opportunity.Name')} ${read('PricebookEntry.Product2.Name')}`),
    ),
    Quantity: f.number(12, 2, f.REQUIRED),
    UnitPrice: f.currency(18, 2, f.ALWAYS_VISIBLE, f.DEFAULTED, f.label('Sales Price')),
    TotalPrice: f.currency(18, 2, f.DEFAULTED),
    ListPrice: f.currency(18, 2, f.copyOf('PricebookEntry.UnitPrice')),
    ServiceDate: f.date(f.label('Date')),
    Description: f.text(255, f.label('Line Description')),
    SortOrder: f.integer(f.ALWAYS_VISIBLE),
    ...RECORD_FIELDS,
  },
};

const Quote: ObjectSpec = {
  keyPrefix: '0Q0',
  searchable: true,
  activities: true,
  ...OF_OPPORTUNITY,
  fields: {
    Name: f.text(255, f.NAME, f.ID_LOOKUP, f.label('Quote Name')),
    QuoteNumber: f.text(30, f.SYSTEM, f.REQUIRED, f.DEFAULTED, {
      autoNumber: (serial) => String(serial).padStart(8, '0'),
    }),
    OpportunityId: f.lookup('Opportunity', f.children('Quotes'), f.CASCADE, f.REQUIRED, f.SET_ONCE),
    AccountId: f.lookup('Account', f.copyOf('Opportunity.AccountId')),
    ContactId: f.lookup('Contact', f.children('Quotes')),
    Pricebook2Id: f.lookup('Pricebook2', f.ALWAYS_VISIBLE, f.label('Price Book ID')),
    Status: f.picklist(
      ['Draft', 'Needs Review', 'In Review', 'Approved', 'Rejected', 'Presented', 'Accepted', 'Denied'],
      f.defaultsTo('Draft'),
    ),
    ExpirationDate: f.date(),
    Email: f.email(),
    Phone: f.phone(),
    Description: f.longText(32000),
    Tax: f.currency(18, 2),
    ShippingHandling: f.currency(18, 2, f.label('Shipping and Handling')),
    OwnerId: USER_OR_QUEUE_OWNER,
    ...RECORD_FIELDS,
  },
};

export const SALES_OBJECTS = {
  Opportunity,
  OpportunityContactRole,
  Product2,
  Pricebook2,
  PricebookEntry,
  OpportunityLineItem,
  Quote,
};
