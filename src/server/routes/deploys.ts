import { z } from '@hono/zod-openapi';
import { type Button, deployButtons } from '../../app/deploy/button.ts';
import { importTools } from '../../app/deploy/import-tools.ts';
import { DEPLOY_STATES, type DeployStatus, deployHistory, deployStatuses } from '../../app/deploy/status.ts';
import { route } from '../route.ts';
import { count, name, problemSchema, schemaOf, text, time } from '../schemas/common.ts';
import { reportSchema } from '../schemas/definitions.ts';

const access = { keys: ['admin'], admin: true } as const;

const statuses = z.array(
  schemaOf<DeployStatus>('DeployStatus', {
    tool: text,
    version: count,
    state: z.enum(DEPLOY_STATES),
    problem: problemSchema.optional().describe('Why it failed, or was not permitted'),
    at: time.optional(),
  }),
);
const button = schemaOf<Button>('Button', { object: text, name: text, url: text, layouts: z.array(text) });

export const deployRoutes = {
  listDeploys: route(
    {
      method: 'get',
      path: '/api/deploys',
      summary: "Whether each tool's newest version is in the org",
      access,
      query: z.strictObject({ tool: name.optional().describe("In its place, this tool's deploys, newest first") }),
      reply: statuses,
    },
    ({ query }, { store }) => (query.tool ? deployHistory(store.db, query.tool) : deployStatuses(store.db)),
  ),

  deployTools: route(
    {
      method: 'post',
      path: '/api/deploys',
      summary: 'Start to deploy tools to the org, or retry. List the deploys to follow them',
      access,
      body: z.strictObject({ tools: z.array(name).optional().describe('The default is all that are not in the org') }),
      reply: statuses,
    },
    async ({ caller, body }, { deploys }) => {
      const requested = await deploys.request(caller.user.id, body.tools);
      void deploys.advance();
      return requested;
    },
  ),

  deployButtons: route(
    {
      method: 'post',
      path: '/api/deploys/buttons',
      summary: "Add a button to record pages that opens an agent's chat on the record, and wait for the deploy",
      access,
      body: z.strictObject({ agent: name, objects: z.array(name).min(1).max(100) }),
      reply: z.array(button),
    },
    ({ caller, body }, services) => deployButtons(services, caller.user.id, { ...body, serverUrl: services.site.url }),
  ),

  importTools: route(
    {
      method: 'post',
      path: '/api/deploys/import',
      summary: 'Save the tools that were deployed to the org: all, or none',
      access,
      body: z.strictObject({
        check: z.boolean().optional().describe('Only report what would change'),
        force: z.boolean().optional().describe("Take the org's version of tools that differ"),
      }),
      reply: reportSchema,
    },
    ({ caller, body }, { store }) => importTools(store, caller.org, body),
  ),
};
