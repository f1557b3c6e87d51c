import type { Draft } from '../records/draft.ts';
import { modifiedStamp } from '../records/fill.ts';

const STATUSES = [
  { Label: 'Sent', SortOrder: 1, IsDefault: true, HasResponded: false },
  { Label: 'Responded', SortOrder: 2, IsDefault: false, HasResponded: true },
];

/** Salesforce gives every new campaign two member statuses. */
export function addMemberStatuses({ session: { store, user }, object, row, before, now }: Draft): void {
  const statuses = !before && object.name === 'Campaign' && store.object('CampaignMemberStatus');
  if (!statuses) return;
  const common = { CampaignId: row.Id, CreatedById: user.id, CreatedDate: now, ...modifiedStamp(user.id, now) };
  for (const status of STATUSES) store.put(statuses, { Id: store.newId(statuses.keyPrefix), ...common, ...status });
}
