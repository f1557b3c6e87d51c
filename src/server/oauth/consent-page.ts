import { html } from 'hono/html';
import type { Offer, OfferedTool } from '../../gate/requests.ts';
import type { OrgUser } from '../../salesforce/org.ts';
import { KEY_DAYS } from '../auth/keys.ts';
import type { Http } from '../http.ts';
import { page } from '../page.ts';
import type { Asked } from './authorizer.ts';
import { destinationOf } from './registration.ts';

type Html = ReturnType<typeof html>;

export function consentPage(c: Http, asked: Asked, offer: Offer): Promise<Response> {
  const { user, agent } = offer;
  const tools = [...offer.tools, ...offer.findable].filter(({ kind }) => kind !== 'system');
  const reads = tools.filter(({ category }) => category === 'read');
  const actions = tools.filter(({ category }) => category === 'action');
  const content = html`<p><strong>${asked.clientName}</strong> wants to use this agent's tools in your name.</p>
<dl>
  <dt>As</dt><dd>${user.name} <small>${user.username}</small></dd>
  <dt>In</dt><dd>${user.org.name} <small>${user.org.environment}</small></dd>
  <dt>Access goes to</dt><dd>${destinationOf(asked.redirectUri)}</dd>
</dl>
${toolList('It can read, as far as you can', reads)}
${toolList('It can propose, but never approve', actions)}
<p><small>The client chose its own name, so go on only if you just started this yourself. It never gets your Salesforce
sign-in. Its access lasts up to ${KEY_DAYS.usual} days, and you can revoke it with your keys.</small></p>
<form method="post">
  <input type="hidden" name="agent" value="${agent.name}">
  <button name="answer" value="deny" class="quiet">Deny</button>
  <button name="answer" value="allow">Allow</button>
</form>`;
  return page(c, `Connect to ${agent.name}?`, content);
}

function toolList(heading: string, tools: OfferedTool[]): Html | undefined {
  if (tools.length === 0) return undefined;
  const items = tools.map(({ name, description }) => html`<li title="${description}">${name}</li>`);
  return html`<h2>${heading}</h2><ul class="tags">${items}</ul>`;
}

export function choicePage(c: Http, asked: Asked, agents: string[]): Promise<Response> {
  const content = html`<p><strong>${asked.clientName}</strong> did not say. Choose the agent in its address.</p>
<ul class="tags">${agents.map((agent) => html`<li><a href="?agent=${agent}">${agent}</a></li>`)}</ul>`;
  return page(c, 'Which agent?', content);
}

export function noAgentPage(c: Http, asked: Asked, user: OrgUser): Promise<Response> {
  const content = html`<p>${user.username} may use no agent${asked.agent && html` named <strong>${asked.agent}</strong>`}.
Check the address that you gave ${asked.clientName}, or ask an admin to add you to the agent's audience.</p>
<form method="post"><button name="answer" value="deny">Go back</button></form>`;
  return page(c, 'No agent to connect to', content, 403);
}

export function overPage(c: Http): Promise<Response> {
  const content = html`<p>It was answered already, or is more than 15 minutes old. Start again from your MCP client.</p>`;
  return page(c, 'This request is over', content, 400);
}

/** Not a redirect, because a browser holds all redirects after a form to our `form-action`, the client's included. */
export function onwardPage(c: Http, asked: Asked, url: string): Promise<Response> {
  c.header('Refresh', `0; url=${url}`);
  const content = html`<p>You can close this tab once it has your answer. If nothing happens, <a href="${url}">go on</a>.</p>`;
  return page(c, `Back to ${asked.clientName}`, content);
}
