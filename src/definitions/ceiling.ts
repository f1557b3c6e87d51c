import { CHANNELS } from '../core/call.ts';
import type { Agent, Tool } from './catalog.ts';
import type { Remark } from './findings.ts';
import { systemToolsFor } from './system-tools.ts';

/** Whether an agent's core tools and the system tools fit under `maxTools` on every channel and with every record. */
export function checkCeiling({ name, maxTools }: Agent, assigned: Tool[]): Remark[] {
  const allows = (list: string[], value: string): boolean => list.length === 0 || list.includes(value);
  const objectsOf = ({ scope }: Tool): string[] => scope.objects.map((object) => object.toLowerCase());
  const own = assigned.filter(({ scope }) => allows(scope.agents, name));
  const settings = CHANNELS.flatMap((channel) =>
    [...new Set(['', ...own.flatMap(objectsOf)])].map((object) => {
      const tools = own.filter((tool) => allows(tool.scope.channels, channel) && allows(objectsOf(tool), object));
      const core = tools.filter(({ tier }) => tier === 'core').map((tool) => tool.name);
      return { channel, needed: [...core, ...systemToolsFor({ tools, maxTools, channel })] };
    }),
  );
  const { channel, needed } = settings.reduce((a, b) => (b.needed.length > a.needed.length ? b : a));
  if (needed.length <= maxTools) return [];
  return [
    {
      path: ['maxTools'],
      message: `maxTools is ${maxTools}, but on the ${channel} channel it must offer ${needed.length}: ${needed.join(', ')}.`,
      fix: `Raise maxTools to ${needed.length}, or give it fewer tools or fewer in the core tier.`,
    },
  ];
}
