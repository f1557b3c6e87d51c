import { randomUUID } from 'node:crypto';
import { ReinsError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/json.ts';
import type { ScratchRecords } from '../../gate/scratch-records.ts';
import { deployNow, requireDeployPermission } from '../../salesforce/metadata/deploy.ts';
import { isOutage, type OrgConnection, OrgError, type OrgReader, type WriteReply } from '../../salesforce/org.ts';
import { toolRecord, toolType } from '../deploy/tool-record.ts';

export interface Probe {
  connection: OrgConnection;
  org: OrgReader;
  scratch: ScratchRecords;
  /** Two scratch accounts: one without a billing city, and one in Lisbon. */
  pair(): Promise<[blank: string, filled: string]>;
}

/** Something that Salesforce's documentation leaves open. */
export interface Fact {
  question: string;
  /** The answer that Reins is built on. Without one, Reins copes with any. */
  expected?: string;
  ask(probe: Probe): Promise<string>;
}

const LONG_AGO = new Date(Date.UTC(2000, 0)).toUTCString();

export const FACTS: Fact[] = [
  {
    question: 'A query of an object that the user cannot see',
    expected: '400 INVALID_TYPE',
    ask: ({ org }) => refusalOf(org.query('SELECT Id FROM Reins_Absent__c')),
  },
  {
    question: 'A query of a field that the user cannot see',
    expected: '400 INVALID_FIELD',
    ask: ({ org }) => refusalOf(org.query('SELECT Reins_Absent__c FROM Account LIMIT 1')),
  },
  {
    question: 'A describe of an object that the user cannot see',
    expected: '404 NOT_FOUND',
    ask: ({ org }) => refusalOf(org.get('/sobjects/Reins_Absent__c/describe')),
  },
  {
    question: 'A write to a field that the user cannot see',
    expected: '400 INVALID_FIELD',
    ask: async ({ scratch }) => summary(await scratch.create({ Reins_Absent__c: 'x' })),
  },
  {
    question: 'A write to a read-only field',
    expected: '400 INVALID_FIELD_FOR_INSERT_UPDATE',
    ask: async ({ scratch }) => summary(await scratch.create({ IsDeleted: true })),
  },
  {
    question: 'A failed action',
    expected: '400 with isSuccess false',
    async ask({ scratch }) {
      const { status, body } = answered(await scratch.failAction());
      return `${status} with isSuccess ${(body as JsonObject[] | null)?.[0]?.isSuccess}`;
    },
  },
  blanksFact('!=', "BillingCity != 'Lisbon'"),
  blanksFact('NOT IN', "BillingCity NOT IN ('Lisbon')"),
  {
    question: 'Blanks under ORDER BY … DESC',
    async ask(probe) {
      const [blank] = await probe.pair();
      return (await idsOf(probe, 'ORDER BY BillingCity DESC'))[0] === blank ? 'first' : 'last';
    },
  },
  {
    question: 'WITH USER_MODE over REST',
    ask: ({ org }) => refusalOf(org.query('SELECT Id FROM Account WITH USER_MODE LIMIT 1')),
  },
  {
    question: 'A 412 inside an all-or-none Composite request',
    expected: 'rolls everything back',
    async ask(probe) {
      const [first, second] = await probe.pair();
      const fields = { BillingStreet: 'Changed' };
      const stale = { id: second, fields, headers: { 'If-Unmodified-Since': LONG_AGO } };
      const reply = answered(await probe.scratch.update([{ id: first, fields }, stale]));
      if (!JSON.stringify(reply.body).includes('"httpStatusCode":412')) return 'gave no 412';
      return (await idsOf(probe, "AND BillingStreet = 'Changed'")).length === 0
        ? 'rolls everything back'
        : 'keeps the other rows';
    },
  },
  {
    question: 'Text with @{ in a Composite request',
    async ask(probe) {
      const [id] = await probe.pair();
      answered(await probe.scratch.update([{ id, fields: { BillingStreet: '@{absent.id}' } }]));
      return (await idsOf(probe, "AND BillingStreet = '@{absent.id}'")).length > 0
        ? 'is stored as it is'
        : 'is read as a reference';
    },
  },
  {
    question: 'Idempotency-Key in the UI API',
    async ask({ scratch }) {
      const replies = await scratch.createTwice(randomUUID());
      const refused = replies.find(({ outcome }) => outcome !== 'answered');
      if (refused) return summary(refused);
      return new Set(replies.map(createdId)).size === 1 ? 'makes one record' : 'is ignored';
    },
  },
  {
    question: "The email action's input for addresses",
    expected: 'recipientAddresses',
    async ask({ org }) {
      const { inputs } = await org.get<{ inputs: { name: string }[] }>('/actions/standard/emailSimple');
      const names = inputs.map(({ name }) => name);
      return names.includes('recipientAddresses') ? 'recipientAddresses' : `only ${names.join(', ')}`;
    },
  },
  {
    question: "A trial deploy of a tool's custom metadata",
    expected: 'accepted',
    async ask({ connection, org }) {
      await requireDeployPermission(org);
      const definition = { tool: 'contract_check', kind: 'built-in' };
      const record = toolRecord({ type: 'tool', name: definition.tool, version: 1, retired: false, definition });
      try {
        await deployNow(connection, [toolType(), record], true);
        return 'accepted';
      } catch (error) {
        if (error instanceof ReinsError && error.problem.code === 'deploy_failed') return error.message;
        throw error;
      }
    },
  },
];

export function createdId(reply: WriteReply): string {
  if (reply.outcome !== 'answered') throw ReinsError.from(reply.problem);
  return String((reply.body as JsonObject).id);
}

function blanksFact(operator: string, condition: string): Fact {
  return {
    question: `Blanks under ${operator}`,
    expected: 'match',
    async ask(probe) {
      const [blank] = await probe.pair();
      return (await idsOf(probe, `AND ${condition}`)).includes(blank) ? 'match' : 'are left out';
    },
  };
}

async function idsOf({ org, scratch }: Probe, rest: string): Promise<string[]> {
  const { records } = await org.query(`SELECT Id FROM Account WHERE ${scratch.condition} ${rest}`);
  return records.map(({ Id }) => String(Id));
}

async function refusalOf(read: Promise<unknown>): Promise<string> {
  try {
    await read;
    return 'accepted';
  } catch (error) {
    if (!(error instanceof OrgError) || isOutage(error)) throw error;
    return `${error.status} ${error.problem.code}`;
  }
}

/** A request that got no reply says nothing of the org. */
function answered(reply: WriteReply): Exclude<WriteReply, { outcome: 'unknown' }> {
  if (reply.outcome === 'unknown' || (reply.outcome === 'rejected' && reply.status === 0))
    throw ReinsError.from(reply.problem);
  return reply;
}

function summary(given: WriteReply): string {
  const reply = answered(given);
  return reply.outcome === 'answered' ? 'accepted' : `${reply.status} ${reply.problem.code}`;
}
