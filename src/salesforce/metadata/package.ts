import { sha256 } from '../../core/json.ts';
import { API_VERSION } from '../api.ts';
import { metadataXml } from './xml.ts';

const MAX_NAME = 40;

/** One piece of metadata, as a file in the Metadata API's own format. */
export interface Component {
  type: string;
  name: string;
  path: string;
  xml: string;
}

/** The files of a deploy, by path: the components and their manifest. */
export function packageFiles(components: Component[]): Record<string, string> {
  const types = [...new Set(components.map(({ type }) => type))].map((type) => ({
    members: components.filter((component) => component.type === type).map(({ name }) => name),
    name: type,
  }));
  return {
    'package.xml': metadataXml('Package', { types, version: API_VERSION }),
    ...Object.fromEntries(components.map(({ path, xml }) => [path, xml])),
  };
}

/** Salesforce's names are short, ignore case and take few characters. One that does not fit is cut, and ends in a hash. */
export function developerName(name: string): string {
  if (name.length <= MAX_NAME && /^[a-z](_?[a-z\d])*$/.test(name)) return name;
  const hash = Buffer.from(sha256(name), 'base64url').toString('hex').slice(0, 8);
  return `${name.slice(0, MAX_NAME - hash.length - 1)}_${hash}`.replace(/[\W_]+/g, '_');
}

export function shortLabel(text: string): string {
  return text.slice(0, MAX_NAME);
}
