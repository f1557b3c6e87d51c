import { MINUTE } from '../../core/clock.ts';
import { ReinsError } from '../../core/errors.ts';
import type { ApiUsage } from '../../salesforce/org.ts';
import type { Actor, GateContext } from '../context.ts';

/** The rest is for the org's other integrations, for calls that are already approved, and for undo. */
const SHARE = 0.9;

/**
 * Refuses new calls while the org is near its API allowance. The figure arrives only with a reply, so once a minute
 * one small request looks again; without it, backing off would never end.
 */
export async function assertQuotaLeft(gate: GateContext, { user, connection }: Actor): Promise<void> {
  if (!shortage(connection)) return;
  await gate.remember(`quota ${user.id}`, MINUTE, () =>
    connection
      .reader()
      .query(`SELECT Id FROM User WHERE Id = '${user.id}'`)
      .catch(() => undefined),
  );
  const usage = shortage(connection);
  if (!usage) return;
  throw new ReinsError(
    'policy',
    'org_quota_low',
    `The org has used ${usage.used} of its ${usage.limit} API requests in 24 hours, so Reins leaves the rest to others.`,
    `Do not retry now. Calls work again by themselves once use falls below ${SHARE * 100}%.`,
  );
}

function shortage(connection: Actor['connection']): ApiUsage | undefined {
  const usage = connection.apiUsage();
  return usage && usage.used >= usage.limit * SHARE ? usage : undefined;
}
