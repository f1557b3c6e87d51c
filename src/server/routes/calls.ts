import { z } from '@hono/zod-openapi';
import { CALL_STATUSES, type Call } from '../../core/call.ts';
import { noSuchCall } from '../../gate/calls/stored-call.ts';
import { DOWNLOAD_KINDS } from '../../gate/downloads/download.ts';
import type { Gate } from '../../gate/gate.ts';
import { agentFor, type Caller, checkEveryone, mayRead } from '../auth/access.ts';
import { download } from '../download.ts';
import { route } from '../route.ts';
import { callSchema, callStatus, category, channel } from '../schemas/calls.ts';
import { agentParams, flag, idParams, name, page, recordId, text } from '../schemas/common.ts';

const readers = { keys: ['call', 'chat', 'approve', 'audit'] } as const;

const statuses = text
  .transform((list) => list.split(','))
  .pipe(z.array(callStatus).max(CALL_STATUSES.length))
  .optional()
  .describe('Separated by commas, such as pending,unknown');

export const callRoutes = {
  callTool: route(
    {
      method: 'post',
      path: '/api/agents/{agent}/calls',
      summary: 'Call a tool. A refusal is a call too, so look at its status',
      access: { keys: ['call'] },
      params: agentParams,
      headers: z.object({ 'idempotency-key': name.optional().describe('The same key again returns the first call') }),
      body: z.strictObject({ tool: name, args: z.unknown().optional(), recordId }),
      reply: callSchema,
    },
    ({ caller, params, headers, body }, { gate }) =>
      gate.call({
        ...body,
        userId: caller.user.id,
        agent: agentFor(caller, params.agent),
        channel: 'api',
        key: headers['idempotency-key'],
      }),
  ),

  listCalls: route(
    {
      method: 'get',
      path: '/api/calls',
      summary: 'Your calls, newest first',
      access: readers,
      query: z.strictObject({
        status: statuses,
        agent: name.optional(),
        tool: name.optional(),
        channel: channel.optional(),
        category: category.optional(),
        conversationId: name.optional(),
        recordId: name.optional().describe('Only actions on this record'),
        everyone: flag.describe("Everyone's calls, with View All Data"),
        toApprove: flag.describe("Other people's calls that wait for a second person, and that you may approve"),
        ...page,
      }),
      reply: z.array(callSchema),
    },
    ({ caller, query: { status, agent, ...filter } }, { gate }) => {
      checkEveryone(caller, filter.everyone);
      if (filter.toApprove && !mayDecide(caller)) checkEveryone(caller, true);
      return gate.list(caller.user.id, { ...filter, statuses: status, agent: agentFor(caller, agent) });
    },
  ),

  getCall: route(
    {
      method: 'get',
      path: '/api/calls/{id}',
      summary: 'One call, as it stands now',
      access: readers,
      params: idParams,
      reply: callSchema,
    },
    ({ caller, params }, { gate }) => readableCall(gate, caller, params.id),
  ),

  downloadRows: route(
    {
      method: 'get',
      path: '/api/calls/{id}/downloads/{kind}',
      summary: "An import's dry run, its report, or its rejected rows",
      access: readers,
      params: idParams.extend({ kind: z.enum(DOWNLOAD_KINDS) }),
      reply: { mediaType: 'text/csv', description: 'The rows' },
    },
    async ({ c, caller, params: { id, kind } }, { gate }) => {
      await readableCall(gate, caller, id);
      const rows = await gate.download(caller.user.id, id, kind);
      return download(c, rows.name, 'text/csv; charset=utf-8', rows.text);
    },
  ),
};

/** The gate says what a user may see. Their key may allow less. */
export async function readableCall(gate: Gate, caller: Caller, id: string): Promise<Call> {
  const call = await gate.get(caller.user.id, id);
  if (mayRead(caller, call)) return call;
  const withinKey = mayDecide(caller) && mayRead(caller, { ...call, userId: caller.user.id });
  if (withinKey && (await gate.isApprover(caller.user.id, id))) return call;
  throw noSuchCall(id);
}

function mayDecide({ key }: Caller): boolean {
  return !key || key.scopes.includes('approve');
}
