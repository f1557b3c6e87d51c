import { toProblem } from '../../core/errors.ts';
import { ScratchRecords } from '../../gate/scratch-records.ts';
import type { OrgUser } from '../../salesforce/org.ts';
import type { Reins } from '../reins.ts';
import { createdId, FACTS, type Fact, type Probe } from './facts.ts';

interface Finding {
  question: string;
  /** `noted` is for a question to which Reins needs no particular answer. */
  verdict: 'holds' | 'differs' | 'noted' | 'not tried';
  expected?: string | undefined;
  /** The org's answer, or why there is none. */
  found: string;
}

export interface ContractReport {
  findings: Finding[];
  /** The ids of scratch accounts that could not be deleted. */
  leftBehind: string[];
}

/** Tries in this org what Reins assumes of Salesforce. When `halted` it skips the rest, and still cleans up. */
export async function checkContract(
  { store, connections }: Pick<Reins, 'store' | 'connections'>,
  user: OrgUser,
  halted: () => boolean,
): Promise<ContractReport> {
  const connection = await connections(user.id);
  const scratch = new ScratchRecords(store, connection, user);
  const makePair = async (): ReturnType<Probe['pair']> => [
    createdId(await scratch.create()),
    createdId(await scratch.create({ BillingCity: 'Lisbon' })),
  ];
  let pair: ReturnType<Probe['pair']> | undefined;
  const probe = { connection, org: connection.reader(), scratch, pair: () => (pair ??= makePair()) };
  const findings: Finding[] = [];
  for (const fact of FACTS) if (!halted()) findings.push(await examine(fact, probe));
  return { findings, leftBehind: await scratch.cleanUp() };
}

async function examine({ question, expected, ask }: Fact, probe: Probe): Promise<Finding> {
  try {
    const found = await ask(probe);
    if (expected === undefined) return { question, verdict: 'noted', found };
    return { question, verdict: found === expected ? 'holds' : 'differs', expected, found };
  } catch (error) {
    return { question, verdict: 'not tried', expected, found: toProblem(error).message };
  }
}
