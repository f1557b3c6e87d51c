import { fromAbsolute, toCalendarDate } from '@internationalized/date';
import { saveError } from '../errors.ts';
import type { SObject, Values } from '../schema/model.ts';
import { assign, type Draft, isChanged } from './draft.ts';
import { modifiedStamp } from './fill.ts';
import { formatDateTime } from './formats.ts';
import { decimal, readPath, sum } from './read.ts';
import type { Session } from './session.ts';
import type { Row } from './table.ts';

// What Salesforce does for particular standard objects, beyond what their fields declare.

type Step = (draft: Draft) => void;

const MINUTE = 60_000;

const FILLS: Record<string, Step[]> = {
  Case: [stampWhenClosed('ClosedDate'), fillCaseAccount],
  Task: [stampWhenClosed('CompletedDateTime'), fillActivityAccount],
  Event: [fillEventTimes, fillActivityAccount],
  Opportunity: [keepAmountOfProducts],
  OpportunityLineItem: [fillLineItem],
  CampaignMember: [fillMemberStatus],
};

const CHECKS: Record<string, Step[]> = {
  Task: [checkLeadActivity],
  Event: [checkLeadActivity, checkEventTimes],
  Lead: [checkNotConverted],
  OpportunityLineItem: [checkLineItem],
  CampaignMember: [checkCampaignMember],
  PricebookEntry: [checkPricebookEntry],
};

export function fillStandardFields(draft: Draft): void {
  for (const step of FILLS[draft.object.name] ?? []) step(draft);
}

export function checkStandardRules(draft: Draft): void {
  for (const step of CHECKS[draft.object.name] ?? []) step(draft);
}

/** After a line item is saved, deleted or restored, its opportunity's amount is the sum of its lines. */
export function updateParents(session: Session, object: SObject, row: Row, now = formatDateTime(Date.now())): void {
  const parent = object.name === 'OpportunityLineItem' && session.store.locate(row.OpportunityId);
  if (!parent) return;
  const lines = siblings(session, object, row, 'OpportunityId');
  session.store.put(parent.object, {
    ...parent.row,
    ...modifiedStamp(session.user.id, now),
    Amount: sum(lines.map((line) => readPath(session, object, line, 'TotalPrice'))),
    TotalOpportunityQuantity: sum(lines.map((line) => line.Quantity ?? 0)),
    HasOpportunityLineItem: lines.length > 0,
    Pricebook2Id: parent.row.Pricebook2Id ?? session.store.locate(row.PricebookEntryId)?.row.Pricebook2Id ?? null,
  });
}

/** The stored records that have the same value in a field. */
function siblings({ store }: Session, object: SObject, row: Row, name: string): Row[] {
  const field = object.fields.get(name.toLowerCase());
  return field ? store.table(object).find(field, row[name] ?? null) : [];
}

function stampWhenClosed(field: string): Step {
  return (draft) => {
    if (isChanged(draft, 'IsClosed') && !draft.given[field])
      assign(draft, { [field]: draft.row.IsClosed ? draft.now : null });
  };
}

function fillCaseAccount(draft: Draft): void {
  const contact = draft.session.store.locate(draft.row.ContactId);
  if (contact && !draft.row.AccountId && isChanged(draft, 'ContactId'))
    assign(draft, { AccountId: contact.row.AccountId ?? null });
}

function fillActivityAccount(draft: Draft): void {
  const what = draft.session.store.locate(draft.row.WhatId);
  const who = draft.session.store.locate(draft.row.WhoId);
  const account = what?.object.name === 'Account' ? what.row.Id : what?.row.AccountId;
  assign(draft, { AccountId: account ?? who?.row.AccountId ?? null });
}

function checkLeadActivity({ session, row }: Draft): void {
  if (row.WhatId && session.store.locate(row.WhoId)?.object.name === 'Lead') {
    throw saveError('FIELD_INTEGRITY_EXCEPTION', 'Related To ID: cannot specify whatID with lead whoID', 'WhatId');
  }
}

/** An event's start has three spellings and its length two; each follows from the one that was given. */
function fillEventTimes(draft: Draft): void {
  const { row, given, session } = draft;
  const allDayStart = row.IsAllDayEvent && row.ActivityDate ? `${row.ActivityDate}T00:00:00.000+0000` : null;
  const start = given.StartDateTime ?? given.ActivityDateTime ?? allDayStart ?? row.StartDateTime;
  if (!start) return;
  const from = Date.parse(String(start));
  const length = given.EndDateTime ? (Date.parse(String(given.EndDateTime)) - from) / MINUTE : row.DurationInMinutes;
  const minutes = given.DurationInMinutes ?? length ?? (row.IsAllDayEvent ? 1440 : null);
  assign(draft, {
    StartDateTime: start,
    ActivityDateTime: row.IsAllDayEvent ? null : start,
    ActivityDate: toCalendarDate(fromAbsolute(from, row.IsAllDayEvent ? 'UTC' : session.user.timeZone)).toString(),
    DurationInMinutes: minutes === null ? null : Math.round(Number(minutes)),
    EndDateTime: given.EndDateTime ?? (minutes === null ? null : formatDateTime(from + Number(minutes) * MINUTE)),
  });
}

function checkEventTimes({ row, given }: Draft): void {
  const missing = ['DurationInMinutes', ...(row.IsAllDayEvent ? [] : ['ActivityDateTime'])].filter(
    (name) => (row[name] ?? null) === null,
  );
  if (missing.length > 0) {
    throw saveError('REQUIRED_FIELD_MISSING', `Required fields are missing: [${missing.join(', ')}]`, ...missing);
  }
  const minutes = Math.round((Date.parse(String(row.EndDateTime)) - Date.parse(String(row.StartDateTime))) / MINUTE);
  if (minutes < 0)
    throw saveError('FIELD_INTEGRITY_EXCEPTION', 'Event duration cannot be negative', 'DurationInMinutes');
  if (given.EndDateTime && !row.IsAllDayEvent && minutes !== row.DurationInMinutes) {
    throw saveError('FIELD_INTEGRITY_EXCEPTION', 'EndDateTime and DurationInMinutes do not match', 'DurationInMinutes');
  }
}

function checkNotConverted({ before }: Draft): void {
  if (before?.IsConverted) throw saveError('CANNOT_UPDATE_CONVERTED_LEAD', 'cannot reference converted lead');
}

/** Salesforce silently ignores a new amount while the opportunity has products. */
function keepAmountOfProducts({ row, before }: Draft): void {
  if (before?.HasOpportunityLineItem) row.Amount = before.Amount ?? null;
}

function fillLineItem(draft: Draft): void {
  const { row, given, session } = draft;
  const entry = session.store.locate(row.PricebookEntryId)?.row;
  if (entry) assign(draft, { Product2Id: entry.Product2Id ?? null });
  const units = Number(row.Quantity);
  if (typeof given.TotalPrice === 'number' && !given.UnitPrice && units)
    row.UnitPrice = decimal(given.TotalPrice / units);
  else if (typeof row.UnitPrice === 'number')
    row.TotalPrice = Math.round(decimal(row.UnitPrice * (units || 0) * 100)) / 100;
}

function checkLineItem({ session, row, given, before }: Draft): void {
  const refuse = (reason: string, field: string): Error =>
    saveError('FIELD_INTEGRITY_EXCEPTION', `field integrity exception: ${field} (${reason})`, field);
  const entry = session.store.locate(row.PricebookEntryId)?.row;
  const pricebook = session.store.locate(row.OpportunityId)?.row.Pricebook2Id;
  if (!entry) throw refuse('versions 3.0 and higher must specify pricebook entry id', 'PricebookEntryId');
  if (!before && !entry.IsActive) throw refuse('pricebook entry is inactive', 'PricebookEntryId');
  if (pricebook && pricebook !== entry.Pricebook2Id) {
    throw refuse(
      'pricebook entry is in a different pricebook than the one assigned to the opportunity',
      'PricebookEntryId',
    );
  }
  if (!row.Quantity) throw refuse('quantity must be nonzero', 'Quantity');
  if (typeof row.UnitPrice !== 'number' || (given.UnitPrice && given.TotalPrice)) {
    throw refuse('only one of unit price or total price may be specified, and one is required', 'UnitPrice');
  }
}

/** A campaign may list its own statuses. Salesforce silently replaces one that is not on offer with the default. */
function fillMemberStatus(draft: Draft): void {
  const { session, object, row, given, before } = draft;
  const statusObject = session.store.object('CampaignMemberStatus');
  if (!statusObject || (before && !('Status' in given))) return;
  const own = siblings(session, statusObject, row, 'CampaignId');
  const usual = (object.fields.get('status')?.picklistValues ?? []).map(({ value, implies }) => ({
    Label: value,
    ...implies,
  }));
  const offered: Values[] = own.length > 0 ? own : usual;
  const wanted = String(given.Status).toLowerCase();
  const status =
    offered.find(({ Label }) => String(Label).toLowerCase() === wanted) ??
    offered.find(({ IsDefault }) => IsDefault) ??
    offered[0];
  assign(draft, { Status: status?.Label ?? null, HasResponded: status?.HasResponded ?? false });
}

function checkCampaignMember({ session, object, row, before }: Draft): void {
  if (before) return;
  const person = row.ContactId ? 'ContactId' : 'LeadId';
  if (!row[person])
    throw saveError('REQUIRED_FIELD_MISSING', 'A campaign member needs a lead or a contact', 'ContactId', 'LeadId');
  if (siblings(session, object, row, person).some((member) => member.CampaignId === row.CampaignId)) {
    throw saveError('DUPLICATE_VALUE', 'Already a campaign member.');
  }
}

function checkPricebookEntry({ session, object, row, before }: Draft): void {
  if (before) return;
  const prices = siblings(session, object, row, 'Product2Id');
  const isStandard = (entry: Row): boolean => session.store.locate(entry.Pricebook2Id)?.row.IsStandard === true;
  if (prices.some((entry) => entry.Pricebook2Id === row.Pricebook2Id)) {
    throw saveError('FIELD_INTEGRITY_EXCEPTION', 'This price definition already exists in this price book');
  }
  if (!isStandard(row) && !prices.some(isStandard)) {
    throw saveError('STANDARD_PRICE_NOT_DEFINED', 'Before creating a custom price, create a standard price.');
  }
}
