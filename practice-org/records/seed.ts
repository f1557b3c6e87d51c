import type { OrgModel } from '../schema/org-model.ts';
import type { Draft } from './draft.ts';
import { fillAudit, fillDefaults, fillImplied, fillNames } from './fill.ts';
import { formatDateTime } from './formats.ts';
import { fillStandardFields, updateParents } from './standard-objects.ts';
import { type Snapshot, Store } from './store.ts';

const snapshots = new WeakMap<OrgModel, Snapshot>();

/** A store that holds the model's seed records. They are worked out once per model, so further copies are cheap. */
export function seededStore(model: OrgModel): Store {
  let snapshot = snapshots.get(model);
  if (!snapshot) {
    snapshot = plant(model);
    snapshots.set(model, snapshot);
  }
  return new Store(model, snapshot);
}

function plant(model: OrgModel): Snapshot {
  const store = new Store(model);
  const session = { store, user: model.users.admin };
  // A minute back, so that the first edit is newer than the seed by HTTP's whole-second dates.
  const now = formatDateTime(Date.now() - 60_000);
  const drafts = model.seeds.flatMap(({ object: name, values }): Draft[] => {
    const object = store.object(name);
    return object ? [{ session, object, row: { ...values }, given: values, now }] : [];
  });
  // Seeds may refer to later ones, so all are stored before anything is derived from a parent.
  for (const draft of drafts) {
    fillDefaults(draft);
    fillImplied(draft);
    fillAudit(draft);
    store.put(draft.object, Object.assign(draft.row, draft.given));
    store.table(draft.object).created++;
  }
  for (const step of [fillStandardFields, fillNames]) drafts.forEach(step);
  for (const { object, row } of drafts) updateParents(session, object, row, now);
  return store.snapshot();
}
