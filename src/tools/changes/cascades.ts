import { type Phrase, phrase } from '../../core/phrase.ts';
import { changesRecords, type Step } from '../../core/plan.ts';
import { type ObjectDescribe, type OrgReader, type QueryPage, undefinedIfRefused } from '../../salesforce/org.ts';
import { listLiteral } from '../../salesforce/soql/literals.ts';

/** Master-detail chains have three levels at most, and each level can have activities. */
const MAX_DEPTH = 5;

/** Children that only keep the books of their parent, or that Salesforce will not let a query filter by it. */
const BOOKKEEPING =
  /(^|_)(Share|History|Feed|Tag)$|[a-z](Share|History|Feed)$|^(ProcessInstance|EntitySubscription|TopicAssignment|DuplicateRecordItem|RecordAction|CollaborationGroupRecord|ContentDocumentLink)/;

export interface Cascades {
  notes: Phrase[];
  /** How far below another deleted record a record lies, for those that a cascade would reach. */
  depthOf: Map<string, number>;
  /** The objects whose dependents could not all be read. */
  uncounted: string[];
}

interface Branch {
  child: string;
  soql: string;
}

/** The ids that these steps delete, by object. */
export function deletedBy(steps: Step[]): Map<string, string[]> {
  const doomed = new Map<string, string[]>();
  for (const { operation, object, rows } of steps.filter(changesRecords)) {
    if (operation !== 'delete' || rows.length === 0) continue;
    doomed.set(object, [...(doomed.get(object) ?? []), ...rows.flatMap(({ id }) => id ?? [])]);
  }
  return doomed;
}

/** Counts, level by level, the records that Salesforce would delete along with these. */
export async function findCascades(org: OrgReader, deleted: Map<string, string[]>): Promise<Cascades> {
  const objects = new Map((await org.listObjects()).map((object) => [object.name, object]));
  const asked = new Set([...deleted.values()].flat());
  const depthOf = new Map<string, number>();
  const counts = new Map<string, number>();
  const inexact = new Set<string>();
  let anyCascade = false;

  let level = deleted;
  for (let depth = 1; depth <= MAX_DEPTH && level.size > 0; depth++) {
    const parents = await Promise.all(
      [...level].map(async ([name, ids]) => ({ ids, object: await org.describe(name) })),
    );
    anyCascade ||= parents.some(({ object }) => cascadingChildren(object).length > 0);
    const branches = parents
      .flatMap(({ object, ids }) => branchesOf(object, ids))
      .filter(({ child }) => objects.get(child)?.queryable);
    const pages = await firstPages(org, branches);
    const next = new Map<string, string[]>();
    branches.forEach(({ child }, index) => {
      const page = pages[index];
      if (!page?.done) inexact.add(child);
      const ids = page?.records.map(({ Id }) => String(Id)) ?? [];
      const fresh = ids.filter((id) => !depthOf.has(id) && !asked.has(id));
      for (const id of ids) depthOf.set(id, depth);
      const unread = page ? page.totalSize - ids.length : 0;
      if (fresh.length + unread > 0) counts.set(child, (counts.get(child) ?? 0) + fresh.length + unread);
      if (fresh.length > 0) next.set(child, [...(next.get(child) ?? []), ...fresh].slice(0, 2000));
    });
    level = next;
  }

  const notes = [...new Set([...counts.keys(), ...inexact])].map((child) =>
    countNote(objects.get(child)?.labelPlural ?? child, counts.get(child), inexact.size > 0),
  );
  if (anyCascade) notes.push(phrase('Dependent records that you cannot see are deleted too, and are not counted.'));
  return { notes, depthOf, uncounted: [...inexact] };
}

function countNote(objects: string, count: number | undefined, inexact: boolean): Phrase {
  if (count === undefined)
    return phrase('Related {{objects}} are also deleted, but could not be counted.', { objects });
  if (inexact) return phrase('Also deletes related {{objects}}: at least {{count}}.', { objects, count });
  return phrase('Also deletes related {{objects}}: {{count}}.', { objects, count });
}

function cascadingChildren(object: ObjectDescribe): ObjectDescribe['childRelationships'] {
  return object.childRelationships.filter(
    ({ cascadeDelete, relationshipName, childSObject }) =>
      cascadeDelete && relationshipName !== null && !BOOKKEEPING.test(childSObject),
  );
}

function branchesOf(object: ObjectDescribe, ids: string[]): Branch[] {
  const list = listLiteral({ name: 'Id', type: 'id' }, ids);
  return cascadingChildren(object).map(({ childSObject: child, field }) => ({
    child,
    soql: `SELECT Id FROM ${child} WHERE ${field} IN ${list}`,
  }));
}

/** One child that cannot be queried, perhaps because its lookup is hidden, must not keep the others from being counted. */
async function firstPages(org: OrgReader, branches: Branch[]): Promise<(QueryPage | undefined)[]> {
  return (
    (await org.queryEach(branches.map(({ soql }) => soql)).catch(undefinedIfRefused)) ??
    Promise.all(branches.map(({ soql }) => org.query(soql).catch(undefinedIfRefused)))
  );
}
