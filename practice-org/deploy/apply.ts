import { randomBytes } from 'node:crypto';
import { strFromU8, unzipSync } from 'fflate';
import type { Org } from '../org.ts';
import { parseXml, type Xml } from '../project/xml.ts';
import type { Store } from '../records/store.ts';
import {
  type Component,
  type Components,
  componentsOf,
  fileOf,
  keyOf,
  type Member,
  membersOf,
  TYPES,
} from './components.ts';
import { checkName, deployRecord, deployType } from './custom-metadata.ts';

export interface Outcome {
  componentType: string;
  fullName: string;
  fileName: string;
  /** Absent on success. */
  problem?: string;
}

interface Target {
  store: Store;
  components: Components;
}

const MAX_UNZIPPED_BYTES = 600 * 1024 * 1024;

/** Deploys a zip, all of it or none. It throws if the zip or its manifest cannot be read. */
export function applyZip(org: Org, zip: Uint8Array, checkOnly: boolean): Outcome[] {
  const files = unzip(zip);
  const manifest = files.get('package.xml');
  if (!manifest) throw new Error('No package.xml found');
  const members = membersOf(parseXml(manifest)).sort((a, b) => TYPES.indexOf(a.type) - TYPES.indexOf(b.type));
  const target = { store: org.store, components: new Map(componentsOf(org)) };
  const savepoint = org.store.savepoint();
  const outcomes = members.map((member) => attempt(target, member, files.get(fileOf(member))));
  if (checkOnly || outcomes.some(({ problem }) => problem)) org.store.rollBack(savepoint);
  else for (const [key, component] of target.components) componentsOf(org).set(key, component);
  return outcomes;
}

function unzip(zip: Uint8Array): Map<string, string> {
  let total = 0;
  const entries = unzipSync(zip, {
    filter({ originalSize }) {
      total += originalSize;
      if (total > MAX_UNZIPPED_BYTES) throw new Error('Maximum size of the unzipped package exceeded');
      return true;
    },
  });
  return new Map(Object.entries(entries).map(([path, bytes]) => [path, strFromU8(bytes)]));
}

function attempt(target: Target, member: Member, text: string | undefined): Outcome {
  const { type, name } = member;
  const outcome = { componentType: type, fullName: name, fileName: fileOf(member) };
  try {
    if (!TYPES.includes(type)) throw new Error(`The practice org does not deploy the type ${type}`);
    if (text === undefined) {
      throw new Error(
        `An object '${name}' of type ${type} was named in package.xml, but was not found in zipped directory`,
      );
    }
    const component = { ...member, text };
    deploy(target, component, parseXml(text));
    target.components.set(keyOf(member), component);
    return outcome;
  } catch (error) {
    return { ...outcome, problem: (error as Error).message };
  }
}

function deploy(target: Target, component: Component, xml: Xml): void {
  const { type, name } = component;
  if (type === 'CustomObject') deployType(target.store, name, xml);
  else if (type === 'CustomMetadata') deployRecord(target.store, name, xml);
  else if (type === 'WebLink') checkWebLink(target.store, name, xml);
  else if (type === 'Layout') checkLayout(target.components, name, xml);
  else if (type === 'ExternalClientApplication') xml.need('contactEmail');
  else
    requireMember(target.components, {
      type: 'ExternalClientApplication',
      name: xml.need('externalClientApplication'),
    });
  if (type === 'ExtlClntAppGlobalOauthSettings') giveConsumerKey(target.components, component, xml);
}

function requireMember(components: Components, member: Member): void {
  if (!components.has(keyOf(member))) throw new Error(`no ${member.type} named ${member.name} found`);
}

function checkWebLink(store: Store, fullName: string, xml: Xml): void {
  const [objectName = '', name = ''] = fullName.split('.');
  const object = store.object(objectName);
  const link = xml.all('webLinks').find((each) => each.text('fullName') === name);
  if (!object) throw new Error(`Entity '${objectName}' not found.`);
  if (!link) throw new Error(`An object '${fullName}' of type WebLink was named in package.xml, but was not found`);
  checkName(name);
  for (const key of ['availability', 'displayType', 'linkType', 'masterLabel', 'openType', 'protected']) link.need(key);
  for (const [, owner, field = ''] of link.need('url').matchAll(/\{!(\w+)\.(\w+)\}/g)) {
    if (owner !== object.name || !object.fields.has(field.toLowerCase())) {
      throw new Error(`Field ${owner}.${field} does not exist. Check spelling.`);
    }
  }
}

function checkLayout(components: Components, name: string, xml: Xml): void {
  const buttons = xml.texts('customButtons');
  if (new Set(buttons).size < buttons.length) throw new Error('A custom button appears more than once');
  for (const button of buttons) requireMember(components, { type: 'WebLink', name: `${name.split('-')[0]}.${button}` });
}

/** The org makes an app's key, and keeps it through later deploys. */
function giveConsumerKey(components: Components, component: Component, xml: Xml): void {
  const insecure = xml.need('callbackUrl').match(/^\s*http:\/\/(?!localhost[:/])\S*/m);
  if (insecure) throw new Error(`Cannot be an HTTP URL: ${insecure[0].trim()}`);
  const before = components.get(keyOf(component));
  const key = before ? parseXml(before.text).need('consumerKey') : `3MVG9${randomBytes(24).toString('hex')}`;
  component.text = component.text
    .replace(/\s*<consumerKey>.*<\/consumerKey>/, '')
    .replace('</callbackUrl>', `</callbackUrl>\n    <consumerKey>${key}</consumerKey>`);
}
