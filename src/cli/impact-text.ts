import type { AgentImpact } from '../app/impact/agent-impact.ts';
import type { ToolImpact } from '../app/impact/tool-impact.ts';
import { cardText } from './card.ts';
import { lines, styled, type Text, table } from './text.ts';
import { worstCaseLines } from './worst-case-text.ts';

const FILE_CHARACTERS_SHOWN = 2000;

export function impactText(impact: AgentImpact): Text {
  const { tools, findable, withheld, lints, provider, requestTools } = impact;
  const sections = [
    section(heading(impact), [summary(impact), ...(tools.length > 0 ? [toolTable(tools)] : [])]),
    section(
      'Reached through find_tools',
      findable.length > 0
        ? [toolTable(findable), ...findable.map(({ name, reason }) => `${name}: ${reason.message}`)]
        : [],
    ),
    section(
      'Withheld',
      withheld.map(({ tool, reason }) => `${tool}: ${reason.message}`),
    ),
    section('Worst case', worstCaseLines(impact.worstCase)),
    section('Sample cards', [...tools, ...findable].flatMap(sample)),
    section('What a class with processesFile receives in fileData', filePreview(impact)),
    section(`The tools in each request (${provider})`, [JSON.stringify(requestTools)]),
    section(
      'Lints',
      lints.length > 0
        ? lints.map(({ tool, message, fix }) => [styled('yellow', tool), `: ${message} ${fix}`])
        : ['None.'],
    ),
  ];
  return lines(sections.flat().slice(0, -1));
}

function filePreview({ file }: AgentImpact): Text[] {
  if (!file) return [];
  if ('refusal' in file) return [`Nothing: ${file.refusal.message} ${file.refusal.next ?? ''}`];
  const json = JSON.stringify(file.extract);
  if (json.length <= FILE_CHARACTERS_SHOWN) return [json];
  return [`${json.slice(0, FILE_CHARACTERS_SHOWN)}…`, `It has ${json.length} characters in all, which --json prints.`];
}

function section(title: string, rows: Text[]): Text[] {
  return rows.length > 0 ? [styled('bold', title), ...rows, ''] : [];
}

function heading({ agent, username, channel, record }: AgentImpact): string {
  return `${agent}, for ${username} on ${channel}${record ? `, with ${record.object} ${record.id}` : ''}`;
}

function summary({ tools, maxTools, tokens, estimated, maxToolIterations }: AgentImpact): string {
  const cost = `${estimated ? 'an estimated ' : ''}${tokens} tokens in each request`;
  return `Tools: ${tools.length} of at most ${maxTools}, ${cost}. A turn has up to ${maxToolIterations} rounds of calls.`;
}

function toolTable(tools: ToolImpact[]): Text {
  return table(
    ['Tool', 'Kind', 'Category', 'Tier', 'Tokens', 'System mode', 'Scope'],
    tools.map(({ name, kind, category, tier, tokens, reach, scope }) => {
      const limits = Object.entries(scope).filter(([, values]) => values.length > 0);
      const where = limits.map(([what, values]) => `${what}: ${values.join(', ')}`).join('; ');
      return [name, kind, category, tier, String(tokens), reach.systemMode ?? '', where];
    }),
  );
}

function sample({ name, card, noCard }: ToolImpact): Text[] {
  if (card) return [styled('dim', name), cardText(card)];
  return noCard ? [`${name} has no sample: ${noCard.message}`] : [];
}
