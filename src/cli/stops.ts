import { commandLine, type Settings } from '../app/settings.ts';
import type { Stop, StopRequest } from '../gate/stops.ts';
import { localTime } from './card.ts';
import { invalidUsage } from './options.ts';
import { lines, type Text } from './text.ts';

export interface StopTarget {
  agent?: string;
  tool?: string;
  user?: string;
}

/** Whoever can open the home may stop it. They need no sign-in, so the audit knows them only by this word. */
export const OPERATOR = 'operator';

export function stopRequest(options: StopTarget): StopRequest {
  const [scope, another] = (['agent', 'tool', 'user'] as const).filter((name) => options[name] !== undefined);
  if (another) throw invalidUsage(`--${scope} and --${another} do not go together.`, 'Run the command once for each.');
  return scope ? { scope, target: options[scope], by: OPERATOR } : { scope: 'all', by: OPERATOR };
}

export function nameOf({ scope, target }: Pick<StopRequest, 'scope' | 'target'>): string {
  return scope === 'all' ? 'everything' : `the ${scope} ${target}`;
}

export function stopsInForce(stops: Stop[], settings: Settings): Text {
  if (stops.length === 0) return 'Nothing is stopped now.';
  const rows = stops.map((stop) => {
    const lift = commandLine(settings, stop.scope === 'all' ? 'resume' : `resume --${stop.scope} ${stop.target}`);
    return `  ${nameOf(stop)}, since ${localTime(stop.at)}${stop.reason ? ` (${stop.reason})` : ''}. To lift it: ${lift}`;
  });
  return lines(['Now stopped:', ...rows]);
}
