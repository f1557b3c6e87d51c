import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { type SentEmail, sentEmails } from './actions/email.ts';
import { grantsOf } from './oauth/grants.ts';
import { type LedgerEntry, standingToken } from './org.ts';
import { loadProject } from './project/load.ts';
import type { UserKey } from './schema/model.ts';
import type { OrgModel } from './schema/org-model.ts';
import type { Fault } from './server/faults.ts';
import { createOrgServer } from './server/http.ts';
import { type LoggedRequest, Service } from './server/service.ts';

export { ProjectError } from './project/source.ts';

export interface PracticeOrg {
  url: string;
  users: Record<UserKey, { id: string; token: string; username: string }>;
  /** The ids of the seed records, by the names that the project's data files give them. */
  references: ReadonlyMap<string, string>;
  /** The project's files that the org could not load. */
  skipped: { path: string; reason: string }[];
  /** One entry for each HTTP request that committed writes, oldest first. */
  ledger(): LedgerEntry[];
  /** The emails that would have left the org, oldest first. */
  outbox(): SentEmail[];
  /** The latest 10,000 API requests, oldest first. */
  requests(): LoggedRequest[];
  fault(fault: Fault): void;
  /** Ends every access token that came from signing in. Refresh tokens, and the tokens in `users`, still work. */
  expireTokens(): void;
  /** Goes back to the seed data, with an empty ledger and request log, and no faults. */
  reset(): void;
  close(): Promise<void>;
}

/** Serves a Salesforce DX project as an org on loopback. The defaults are the demo project and a free port. */
export async function startPracticeOrg(options: { project?: string; port?: number } = {}): Promise<PracticeOrg> {
  const model = await loadProject(options.project);
  const service = new Service(model);
  const server = createOrgServer(service).listen(options.port ?? 0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    users: {
      admin: login(model, 'admin'),
      rep: login(model, 'rep'),
      support: login(model, 'support'),
      viewer: login(model, 'viewer'),
    },
    references: model.references,
    skipped: model.skipped.map(({ file, reason }) => ({ path: file, reason })),
    ledger: () => [...service.org.ledger],
    outbox: () => sentEmails(service.org.ledger),
    requests: () => service.requests(),
    fault: (fault) => service.fault(fault),
    expireTokens: () => grantsOf(service.org).expireAccessTokens(),
    reset: () => service.reset(),
    close: () =>
      new Promise((resolve) => {
        service.reset();
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function login(model: OrgModel, key: UserKey): PracticeOrg['users'][UserKey] {
  const user = model.users[key];
  return { id: user.id, token: standingToken(model, user), username: user.username };
}
