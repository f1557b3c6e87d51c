import { withReins } from '../../app/reins.ts';
import { operatorOf, setOperator } from '../../app/sign-in/operator.ts';
import type { Invocation } from '../command.ts';

export function run({ settings, out }: Invocation): Promise<number> {
  return withReins(settings, async ({ store, signIns }) => {
    const userId = await operatorOf(store);
    if (!userId) {
      out.result({ signedOut: false, revoked: false }, 'Nobody is signed in with "reins login".');
      return 0;
    }
    const { revoked } = await signIns.signOut(userId);
    await setOperator(store, undefined);
    const inOrg = revoked
      ? 'Salesforce has revoked the sign-in.'
      : "Reins has forgotten the sign-in, but did not revoke it: it is the Salesforce CLI's, or the org did not answer.";
    out.result({ signedOut: true, revoked }, `Signed out. ${inOrg}`);
    return 0;
  });
}
