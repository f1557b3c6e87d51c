import { SECOND } from '../../core/clock.ts';
import { lastKnownUser } from '../../gate/users.ts';
import { OrgError, type OrgReader, type OrgUser } from '../../salesforce/org.ts';
import type { Services } from '../services.ts';

interface Identity {
  user: OrgUser;
  org: OrgReader;
}

/** How long the stop switch waits for an org that is silent. */
const PATIENCE_MS = 2 * SECOND;

/** As the org described the user within the last minutes. */
export async function identify({ gate }: Services, userId: string): Promise<Identity> {
  const org = await gate.reader(userId);
  return { user: await org.user(), org };
}

/** While the org cannot say, an admin is who they last were. Nobody else gets this, nor anyone whom the org refuses. */
export async function identifyDespiteOutage(services: Services, userId: string): Promise<Identity> {
  const current = identify(services, userId);
  let timer: NodeJS.Timeout | undefined;
  const silence = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), PATIENCE_MS);
  });
  const answered = current.catch((error) => (isOutage(error) ? undefined : Promise.reject(error)));
  const identity = await Promise.race([answered, silence]).finally(() => clearTimeout(timer));
  if (identity) return identity;
  const user = await lastKnownUser(services.store.db, userId);
  return user?.admin ? { user, org: (await services.connections(userId)).reader() } : current;
}

/** A used-up API quota counts, since a runaway agent is the likeliest cause of it. */
function isOutage(error: unknown): boolean {
  if (!(error instanceof OrgError)) return false;
  const { status, problem } = error;
  return [0, 420, 429].includes(status) || status >= 500 || problem.code === 'REQUEST_LIMIT_EXCEEDED';
}
