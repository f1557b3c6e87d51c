import { attachFile } from '../../app/attach.ts';
import { agentImpact } from '../../app/impact/agent-impact.ts';
import { defaultModelName } from '../../app/models.ts';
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
}: Invocation<[string], { channel?: string; record?: string; file?: string }>): Promise<number> {
  const channel = oneOf('--channel', options.channel ?? 'chat', CHANNELS);
  const impact = await asUser(settings, async (reins) => {
    const userId = reins.user.id;
    const file = options.file === undefined ? undefined : await attachFile(reins.store, userId, options.file);
    return agentImpact(
      reins,
      { userId, agent, channel, recordId: options.record },
      await defaultModelName(reins, env),
      file,
    );
  });
  out.result(impact, impactText(impact));
  return 0;
}
