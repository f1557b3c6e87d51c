import type { PracticeOrg } from '../../practice-org/index.ts';
import type { CallStatus } from '../../src/core/call.ts';
import { type AuditVerdict, verifyAudit } from '../../src/store/audit-verify.ts';
import type { Store } from '../../src/store/store.ts';
import type { AuditRow, CallRow } from '../../src/store/tables.ts';
import { type History, MARKS } from './history.ts';

/** One row that the org committed. `request` is its entry's place in the ledger. */
interface Landing {
  request: number;
  userId: string;
  operation: string;
  id: string;
  mark: string;
  values: Record<string, unknown>;
}

export type Entry = AuditRow & { payload: Record<string, string> };

/** The three accounts of a run: the suite's, the org's and Reins's. */
export interface Evidence {
  history: History;
  /** By the name of the write. Rows with no mark are under the empty name. */
  landings: Map<string, Landing[]>;
  calls: Map<string, Pick<CallRow, 'status' | 'user_id' | 'agent' | 'tool' | 'text'>>;
  /** The digest that each call was approved with. */
  approvals: Map<string, string>;
  audit: Entry[];
  verdict: AuditVerdict;
  deaths: number;
}

export const UNDER_WAY: CallStatus[] = ['approved', 'sending'];

export async function gather(history: History, org: PracticeOrg, store: Store, deaths: number): Promise<Evidence> {
  const landings = new Map<string, Landing[]>();
  for (const [request, { userId, changes }] of org.ledger().entries()) {
    for (const { operation, id, values = {} } of changes) {
      const [[mark = '', name = ''] = []] = JSON.stringify(values).matchAll(MARKS);
      if (!landings.has(name)) landings.set(name, []);
      landings.get(name)?.push({ request, userId, operation, id, mark, values });
    }
  }
  const { db } = store;
  const calls = await db.selectFrom('calls').select(['id', 'status', 'user_id', 'agent', 'tool', 'text']).execute();
  const approvals = await db.selectFrom('approvals').selectAll().execute();
  const audit = await db
    .selectFrom('audit')
    .innerJoin('audit_payloads', 'audit_payloads.seq', 'audit.seq')
    .selectAll('audit')
    .select('payload')
    .orderBy('audit.seq')
    .execute();
  return {
    history,
    deaths,
    landings,
    calls: new Map(calls.map((call) => [call.id, call])),
    approvals: new Map(approvals.map(({ call_id, digest }) => [call_id, digest])),
    audit: audit.map((entry) => ({ ...entry, payload: JSON.parse(entry.payload) })),
    verdict: await verifyAudit(store),
  };
}
