import type { Org } from '../org.ts';
import { parseXml, type Xml } from '../project/xml.ts';
import type { SObject } from '../schema/model.ts';

/** Where each type that can be deployed has its file. A web link lies inside its object's. */
const FILES: Record<string, (name: string) => string> = {
  CustomObject: (name) => `objects/${name}.object`,
  CustomMetadata: (name) => `customMetadata/${name}.md`,
  WebLink: (name) => `objects/${name.split('.')[0]}.object`,
  Layout: (name) => `layouts/${name}.layout`,
  ExternalClientApplication: (name) => `externalClientApps/${name}.eca`,
  ExtlClntAppOauthSettings: (name) => `extlClntAppOauthSettings/${name}.ecaOauth`,
  ExtlClntAppGlobalOauthSettings: (name) => `extlClntAppGlobalOauthSets/${name}.ecaGlblOauth`,
};

/** In an order in which each comes after what it may refer to. */
export const TYPES = Object.keys(FILES);

export interface Member {
  type: string;
  name: string;
}

export interface Component extends Member {
  text: string;
}

/** An org's deployed components, by `keyOf`. */
export type Components = Map<string, Component>;

export const keyOf = ({ type, name }: Member): string => `${type}:${name}`.toLowerCase();
export const fileOf = ({ type, name }: Member): string => FILES[type]?.(name) ?? name;

const BY_ORG = new WeakMap<Org, Components>();

export function componentsOf(org: Org): Components {
  let components = BY_ORG.get(org);
  if (!components) {
    const layouts = [...org.model.objects.values()].filter(({ searchable, custom }) => searchable || custom);
    components = new Map(layouts.map(defaultLayout).map((layout) => [keyOf(layout), layout]));
    BY_ORG.set(org, components);
  }
  return components;
}

export function xmlOfType(components: Components, type: string): Xml[] {
  return [...components.values()].filter((each) => each.type === type).map(({ text }) => parseXml(text));
}

/** The members that a manifest lists. */
export function membersOf(manifest: Xml): Member[] {
  return manifest
    .all('types')
    .flatMap((types) => types.texts('members').map((name) => ({ type: types.need('name'), name })));
}

function defaultLayout({ name, label }: SObject): Component {
  const text = `<?xml version="1.0" encoding="UTF-8"?>
<Layout xmlns="http://soap.sforce.com/2006/04/metadata">
    <layoutSections>
        <label>Information</label>
        <layoutColumns/>
        <style>OneColumn</style>
    </layoutSections>
</Layout>
`;
  return { type: 'Layout', name: `${name}-${label} Layout`, text };
}
