import { withReins } from '../../app/reins.ts';
import type { Invocation } from '../command.ts';
import { nameOf, type StopTarget, stopRequest, stopsInForce } from '../stops.ts';
import { lines } from '../text.ts';

export function run({ options, settings, out }: Invocation<[], StopTarget>): Promise<number> {
  const request = stopRequest(options);
  return withReins(settings, async ({ gate }) => {
    const lifted = await gate.resume(request);
    const stops = await gate.stops();
    const outcome = `${lifted ? 'Lifted the' : 'There was no'} stop on ${nameOf(request)}.`;
    out.result({ lifted, stops }, lines([outcome, stopsInForce(stops, settings)]));
    return 0;
  });
}
