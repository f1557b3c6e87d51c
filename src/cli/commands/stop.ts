import { withReins } from '../../app/reins.ts';
import type { Invocation } from '../command.ts';
import { nameOf, type StopTarget, stopRequest, stopsInForce } from '../stops.ts';
import { lines, styled } from '../text.ts';

export function run({ options, settings, out }: Invocation<[], StopTarget & { reason?: string }>): Promise<number> {
  const request = { ...stopRequest(options), reason: options.reason };
  return withReins(settings, async ({ gate, store }) => {
    const { cancelled, sending } = await gate.stop(request);
    const stops = await gate.stops();
    const { home } = settings;
    out.result(
      { home, cancelled, sending, stops },
      lines([
        [
          styled(['bold', 'red'], `Stopped ${nameOf(request)}`),
          ` in ${store.database.url ? store.database.name : home}.`,
        ],
        ...cancelled.map((id) => `Call ${id} was approved, and will not be sent.`),
        ...sending.map((id) => styled('yellow', `Call ${id} had already left, and may still land.`)),
        stopsInForce(stops, settings),
      ]),
    );
    return 0;
  });
}
