import { agentImpact } from '../../app/impact/agent-impact.ts';
import { asUser } from '../../app/reins.ts';
import { CHANNELS } from '../../core/call.ts';
import type { Invocation } from '../command.ts';
import { impactText } from '../impact-text.ts';
import { oneOf } from '../options.ts';

export async function run({
  args: [agent],
  options,
  settings,
  env,
  out,
}: Invocation<[string], { channel?: string; record?: string }>): Promise<number> {
  const channel = oneOf('--channel', options.channel ?? 'chat', CHANNELS);
  const impact = await asUser(settings, (reins) =>
    agentImpact(reins, { userId: reins.user.id, agent, channel, recordId: options.record }, env.REINS_MODEL),
  );
  out.result(impact, impactText(impact));
  return 0;
}
