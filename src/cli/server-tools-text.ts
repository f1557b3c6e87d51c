import { diffLines } from 'diff';
import { stringify } from 'yaml';
import type { ServerTool } from '../app/server-tools.ts';
import type { RemoteTool } from '../tools/mcp/pin.ts';
import { lines, styled, type Text } from './text.ts';

/** Descriptions are shown whole, since a model would read all of them. */
export function serverToolsText(tools: ServerTool[]): Text {
  if (tools.length === 0) return 'The server has no tools.';
  return lines(
    tools.flatMap(({ name, current, digest, picked }) => [
      styled('bold', name),
      `  ${current?.description.trim().replaceAll('\n', '\n  ') ?? 'The server has dropped it.'}`,
      ...picked.flatMap(({ tool, pinned, withheld }) => {
        if (!withheld) return `  Picked as ${tool}.`;
        const heading = styled('yellow', `  ${tool} is withheld.`);
        if (!current) return heading;
        return [
          heading,
          differenceText(pinned, current),
          `  To accept: reins servers accept ${tool} --digest=${digest}`,
        ];
      }),
    ]),
  );
}

export function differenceText(pinned: RemoteTool, current: RemoteTool): Text {
  const shown = (tool: RemoteTool): string => stringify(tool, { sortMapEntries: true });
  return lines(
    diffLines(shown(pinned), shown(current)).flatMap(({ added, removed, value }) =>
      value
        .trimEnd()
        .split('\n')
        .map((line) =>
          added ? styled('green', `  + ${line}`) : removed ? styled('red', `  - ${line}`) : `    ${line}`,
        ),
    ),
  );
}
