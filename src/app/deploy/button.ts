import { ReinsError } from '../../core/errors.ts';
import { suggest } from '../../core/nearest.ts';
import { loadCatalog } from '../../definitions/load-catalog.ts';
import { type Component, developerName, shortLabel } from '../../salesforce/metadata/package.ts';
import { listComponents, retrieve } from '../../salesforce/metadata/retrieve.ts';
import { elements, metadataXml } from '../../salesforce/metadata/xml.ts';
import type { Reins } from '../reins.ts';
import { deployAs } from './deploy-as.ts';

export interface ButtonRequest {
  objects: string[];
  /** May be left out when there is only one. */
  agent?: string | undefined;
  /** Where people reach the server. */
  serverUrl: string;
}

export interface Button {
  object: string;
  name: string;
  url: string;
  /** The page layouts that show it. */
  layouts: string[];
}

/** Adds a button that opens an agent's chat on the record, to every page layout of these objects. */
export async function deployButtons(
  reins: Pick<Reins, 'store' | 'signIns'>,
  userId: string,
  request: ButtonRequest,
): Promise<Button[]> {
  const { connection, deploy } = await deployAs(reins, userId);
  const agent = chooseAgent([...(await loadCatalog(reins.store)).agents.keys()], request.agent);
  const described = await Promise.all(request.objects.map((object) => connection.reader().describe(object)));
  const allLayouts = await listComponents(connection, 'Layout');
  const name = developerName(`reins_${agent}`);
  const buttons = [...new Set(described.map((object) => object.name))].map((object) => ({
    object,
    name,
    url: `${request.serverUrl}/chat/${agent}?record={!${object}.Id}`,
    layouts: allLayouts.filter((layout) => layout.startsWith(`${object}-`)),
  }));
  const layouts = await retrieve(
    connection,
    'Layout',
    buttons.flatMap((button) => button.layouts),
  );
  const lacking = layouts.filter(({ xml }) => !xml.includes(`<customButtons>${name}</customButtons>`));
  const changed = lacking.map((layout) => ({ ...layout, xml: withButton(layout.xml, name) }));
  await deploy([...buttons.map((button) => webLink(button, agent)), ...changed], lacking);
  return buttons;
}

function chooseAgent(agents: string[], named: string | undefined): string {
  const agent = named ?? (agents.length === 1 ? agents[0] : undefined);
  if (agent !== undefined && agents.includes(agent)) return agent;
  const choices = agents.length > 0 ? `Name one of: ${agents.join(', ')}.` : 'Save an agent first.';
  if (named === undefined) throw new ReinsError('input', 'no_agent', 'A button opens one agent.', choices);
  throw new ReinsError('input', 'unknown_agent', `There is no agent "${named}".`, suggest(named, agents, choices));
}

/** The manifest names only the link, so the rest of the object stays as it is. */
function webLink({ object, name, url }: Button, agent: string): Component {
  const xml = metadataXml('CustomObject', {
    webLinks: {
      fullName: name,
      availability: 'online',
      displayType: 'button',
      encodingKey: 'UTF-8',
      hasMenubar: false,
      hasScrollbars: true,
      hasToolbar: false,
      height: 800,
      isResizable: true,
      linkType: 'url',
      masterLabel: shortLabel(`Ask ${agent}`),
      openType: 'newWindow',
      position: 'none',
      protected: false,
      showsLocation: false,
      showsStatus: false,
      url,
    },
  });
  return { type: 'WebLink', name: `${object}.${name}`, path: `objects/${object}.object`, xml };
}

/** A deploy replaces a layout whole, so this inserts text and leaves every other byte as Salesforce wrote it. */
export function withButton(layout: string, name: string): string {
  const listed = layout.replace(/<Layout\b[^>]*>/, `$&\n    <customButtons>${name}</customButtons>`);
  // A layout that chooses its own Lightning actions shows no button that is not among them.
  return listed.replace(/(<platformActionList>[\s\S]*?)(\s*<\/platformActionList>)/, (_, list: string, end: string) => {
    const orders = [...list.matchAll(/<sortOrder>(\d+)</g)].map(([, order]) => Number(order));
    const item = { actionName: name, actionType: 'CustomButton', sortOrder: Math.max(-1, ...orders) + 1 };
    return `${list}\n${elements({ platformActionListItems: item }).trimEnd()}${end}`;
  });
}
