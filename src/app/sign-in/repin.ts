import { type Problem, ReinsError } from '../../core/errors.ts';
import { endWithout, openCalls } from '../../gate/calls/stored-call.ts';
import { admitUser, pinnedOrg, pinOrg } from '../../gate/users.ts';
import type { OrgUser } from '../../salesforce/org.ts';
import type { Transaction } from '../../store/transaction.ts';
import type { Reins } from '../reins.ts';
import type { Admit } from '../sign-in.ts';
import { forgetApp } from './oauth-app.ts';

const REFRESHED: Problem = {
  code: 'org_replaced',
  layer: 'policy',
  message: 'The sandbox was refreshed after this was proposed.',
  next: 'If it is still wanted, propose it again.',
};

/** Lets in an admin of a refreshed sandbox, whose id is new, and moves the home over to it. Definitions and history stay. */
export function repin(reins: Pick<Reins, 'store' | 'secrets' | 'signIns'>): Admit {
  return async (user) => {
    await reins.store.commit(async (tx) => {
      const before = await pinnedOrg(tx.db);
      if (!before || before.id === user.org.id) return;
      checkAllowed(before.environment, user);
      await endWhatWasGranted(reins, tx, user);
      await pinOrg(tx, user.org);
      tx.audit({ type: 'org.repinned', userId: user.id, payload: { from: before.id, to: user.org } });
      tx.advanceEpoch();
    });
    await admitUser(reins.store, user);
  };
}

function checkAllowed(before: string | undefined, { admin, org, username }: OrgUser): void {
  if (before === 'production' || before !== org.environment) {
    throw new ReinsError(
      'policy',
      'not_a_sandbox',
      `Only a sandbox can take a sandbox's place. This home serves a ${before} org, and ${org.name} is a ${org.environment} org.`,
      'Give it a home of its own with --profile.',
    );
  }
  if (!admin) {
    throw new ReinsError('policy', 'admin_only', `${username} is no admin of ${org.name}.`, 'Sign in as an admin.');
  }
}

/** In the new org an id may name another person or record, so nothing that was allowed in the old one carries over. */
async function endWhatWasGranted(
  { secrets, signIns }: Pick<Reins, 'secrets' | 'signIns'>,
  tx: Transaction,
  admin: OrgUser,
): Promise<void> {
  const [sending] = await openCalls(tx.db, ['sending']);
  if (sending) {
    const next = 'Run "reins stop", wait for the call to end, and try again.';
    throw new ReinsError('policy', 'calls_under_way', `The call ${sending.id} is still being sent.`, next);
  }
  for (const call of await openCalls(tx.db, ['pending', 'approved'])) {
    await endWithout(tx, call, 'cancelled', REFRESHED, admin.id);
  }
  for (const { user_id } of await tx.db.selectFrom('grants').select('user_id').execute()) {
    await signIns.grants.remove(tx, user_id);
  }
  await forgetApp(secrets, tx);
  await tx.db.updateTable('api_keys').set({ revoked_at: tx.now }).where('revoked_at', 'is', null).execute();
  for (const table of ['browser_sessions', 'oauth_records', 'deploys'] as const)
    await tx.db.deleteFrom(table).execute();
}
