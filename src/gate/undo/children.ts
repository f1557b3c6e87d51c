import { type ObjectDescribe, OrgError, type OrgReader, type OrgRecord } from '../../salesforce/org.ts';
import { readEach, readRecords } from '../../salesforce/records.ts';

/** Rows that Salesforce adds and removes by itself, which hold nobody's work. */
const AUTOMATIC =
  /(__|[a-z])(Share|History|Feed|ChangeEvent)$|^(Task|Event)(Who)?Relation$|^(CampaignMemberStatus|EntitySubscription|DuplicateRecordItem|RecordAction)$/;

/** How Salesforce says that an object cannot be queried by this lookup at all. Any other failure stops the check. */
const NOT_SEARCHABLE = /^(MALFORMED_QUERY|INVALID_TYPE|INVALID_FIELD)|UNSUPPORTED/;

export interface Child {
  id: string;
  /** Its object's label, in the plural. */
  kind: string;
  /** It lies in the recycle bin. */
  deleted: boolean;
  /** It goes to the recycle bin with its parent, and comes back with it. */
  cascades: boolean;
  object: string;
}

type Relationship = ObjectDescribe['childRelationships'][number];

/**
 * The records that point to each of these, by the parent's id, as far as the user can see. A plain lookup counts too,
 * since a delete would clear it.
 */
export async function childrenOf(
  org: OrgReader,
  object: string,
  ids: string[],
  includeDeleted = false,
): Promise<Map<string, Child[]>> {
  const children = new Map<string, Child[]>();
  if (ids.length === 0) return children;
  const [described, objects] = await Promise.all([org.describe(object), org.listObjects()]);
  const labels = new Map(objects.filter(({ queryable }) => queryable).map((each) => [each.name, each.labelPlural]));
  const relationships = described.childRelationships.filter(
    ({ childSObject, relationshipName }) =>
      relationshipName !== null && labels.has(childSObject) && !AUTOMATIC.test(childSObject),
  );
  const found = await readChildren(org, relationships, ids, includeDeleted);
  for (const [index, { childSObject, field, cascadeDelete }] of relationships.entries()) {
    for (const record of found[index] ?? []) {
      if (record.IsDirect === true) continue;
      const kind = labels.get(childSObject) ?? childSObject;
      const deleted = record.IsDeleted === true;
      const child = { id: String(record.Id), kind, deleted, cascades: cascadeDelete, object: childSObject };
      const parent = String(record[field]);
      if (parent !== child.id && !children.get(parent)?.push(child)) children.set(parent, [child]);
    }
  }
  return children;
}

async function readChildren(
  org: OrgReader,
  relationships: Relationship[],
  values: string[],
  includeDeleted: boolean,
): Promise<OrgRecord[][]> {
  const requests = relationships.map(({ childSObject: object, field: by }) => ({
    object,
    by,
    values,
    // The direct relation between a contact and its account is Salesforce's own copy of the lookup.
    fields: [
      by,
      ...(object === 'AccountContactRelation' ? ['IsDirect'] : []),
      ...(includeDeleted ? ['IsDeleted'] : []),
    ],
  }));
  const together = includeDeleted ? undefined : await readEach(org, requests).catch(undefinedIfNotSearchable);
  if (together) return together;
  const each = requests.map((request) =>
    readRecords(org, { ...request, includeDeleted }).catch(undefinedIfNotSearchable),
  );
  return (await Promise.all(each)).map((records) => records ?? []);
}

function undefinedIfNotSearchable(error: unknown): undefined {
  if (!(error instanceof OrgError && NOT_SEARCHABLE.test(error.problem.code))) throw error;
}
