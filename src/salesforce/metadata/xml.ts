import { XMLBuilder, XMLParser } from 'fast-xml-parser';

export const METADATA_NAMESPACE = 'http://soap.sforce.com/2006/04/metadata';

const builder = new XMLBuilder({
  ignoreAttributes: false,
  suppressBooleanAttributes: false,
  format: true,
  indentBy: '    ',
});
const parser = new XMLParser({ removeNSPrefix: true, parseTagValue: false, htmlEntities: true });

/** A list repeats its element, and a key that starts with `@_` is an attribute. Text is escaped. */
export function elements(content: object): string {
  return builder.build(content);
}

export function metadataXml(root: string, content: object): string {
  const document = elements({ [root]: { '@_xmlns': METADATA_NAMESPACE, ...content } });
  return `<?xml version="1.0" encoding="UTF-8"?>\n${document}`;
}

/** Every value comes as text, and an element that may repeat needs `listOf`. */
export function parseXml<T>(text: string): T {
  return parser.parse(text);
}

export function listOf<T>(value: T | T[] | null | undefined): T[] {
  return value ? ([value].flat() as T[]) : [];
}
