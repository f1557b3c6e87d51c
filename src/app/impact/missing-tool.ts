import { type Problem, ReinsError } from '../../core/errors.ts';
import type { Session } from '../../gate/requests.ts';
import { stoppedBy } from '../../gate/stops.ts';
import { isOutage } from '../../salesforce/org.ts';
import type { Reins } from '../reins.ts';
import { whyNotOffered } from './agent-impact.ts';

export interface ToolStanding {
  /** `unknown` means that the user has no sign-in stored, and nobody else's can stand in for it. */
  standing: 'offered' | 'findable' | 'missing' | 'unknown';
  reason?: Problem;
}

/**
 * Tells an admin whether a tool reaches a user, by building that user's offer with their own connection. No tool runs,
 * and nothing of a record is in the answer.
 */
export async function explainTool(
  { store, gate }: Pick<Reins, 'store' | 'gate'>,
  adminId: string,
  { tool, ...session }: Session & { tool: string },
): Promise<ToolStanding> {
  const { userId, agent, channel, recordId } = session;
  if (userId !== adminId) {
    // So that another's sign-in cannot be used to probe for records that the admin cannot see.
    await gate.offer({ ...session, userId: adminId });
    const payload = { forUser: userId, channel, recordId };
    await store.commit((tx) => tx.audit({ type: 'offer.explained', userId: adminId, agent, tool, payload }));
  }
  const stopped = stoppedBy(await store.db.selectFrom('stops').selectAll().execute(), { ...session, tool });
  if (stopped) return { standing: 'missing', reason: stopped };
  try {
    const offer = await gate.offer(session);
    if (offer.tools.some(({ name }) => name === tool)) return { standing: 'offered' };
    const findable = offer.findable.find(({ name }) => name === tool);
    if (findable) return { standing: 'findable', reason: whyNotOffered(findable, offer.agent.maxTools) };
    const reason = offer.withheld.find((each) => each.tool === tool)?.reason;
    return { standing: 'missing', reason: reason ?? notAssigned(agent, tool) };
  } catch (error) {
    if (!(error instanceof ReinsError)) throw error;
    if (error.problem.code === 'not_signed_in') return { standing: 'unknown' };
    if (isOutage(error)) throw error;
    return { standing: 'missing', reason: error.problem };
  }
}

function notAssigned(agent: string, tool: string): Problem {
  const message = `${tool} is not assigned to the agent ${agent}.`;
  return { code: 'tool_not_assigned', layer: 'agent', message, next: 'Add it to the agent, and save.' };
}
