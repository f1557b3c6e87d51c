import type { FieldDescribe, ObjectDescribe } from '../salesforce/org.ts';
import { hidesFields, lists, type ObjectAccess } from './access.ts';

type Visibility = 'open' | 'masked' | 'closed';

/** Standard fields that Salesforce works out from others of the same record, although no describe says so. */
const MADE_FROM: Record<string, string[]> = {
  IsClosed: ['Status', 'StageName'],
  ClosedDate: ['Status'],
  CompletedDateTime: ['Status'],
  IsWon: ['StageName'],
  Probability: ['StageName'],
  ForecastCategory: ['StageName', 'ForecastCategoryName'],
  ForecastCategoryName: ['StageName'],
  ExpectedRevenue: ['Amount', 'Probability', 'StageName'],
  Fiscal: ['CloseDate'],
  FiscalQuarter: ['CloseDate'],
  FiscalYear: ['CloseDate'],
  IsHighPriority: ['Priority'],
  TotalPrice: ['UnitPrice', 'Quantity', 'Discount'],
  Subtotal: ['UnitPrice', 'Quantity'],
};

function partsOf(object: ObjectDescribe, { name }: FieldDescribe): string[] {
  return object.fields.flatMap((part) => (part.compoundFieldName === name && part.name !== name ? part.name : []));
}

/** The fields whose change changes this one: the parts of a name or an address, or the stage behind `IsWon`. */
export function sourcesOf(object: ObjectDescribe, field: FieldDescribe): string[] {
  return [...partsOf(object, field), ...(MADE_FROM[field.name] ?? [])];
}

/** A name or an address goes with its parts. What could be worked out from a hidden field is hidden, unless listed. */
export function visibilityOf(rule: ObjectAccess, object: ObjectDescribe, field: FieldDescribe): Visibility {
  if (field.name === 'Id' || !hidesFields(rule)) return 'open';
  const parts = partsOf(object, field);
  const own = [field.name, field.compoundFieldName ?? field.name];
  const isMasked = (name: string): boolean => lists(rule.masked, name);
  const isListed = (name: string): boolean => lists(rule.fields, name);
  if (own.some(isMasked)) return 'masked';
  const granted = rule.fields
    ? own.some(isListed) || (parts.length > 0 && parts.every((part) => isListed(part) || isMasked(part)))
    : !field.calculated && !MADE_FROM[field.name]?.some(isMasked);
  if (!granted) return 'closed';
  return parts.some(isMasked) ? 'masked' : 'open';
}
