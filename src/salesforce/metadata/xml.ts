import { XMLBuilder, XMLParser, XMLValidator } from 'fast-xml-parser';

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

/** The content of a metadata file that anyone may have written. Throws an error whose message is the cause. */
export function parseMetadata(text: string, root: string): unknown {
  // Metadata never has a document type, and without one there is no entity to expand or to fetch.
  if (/<!(DOCTYPE|ENTITY)/i.test(text)) throw new Error('it declares a document type or entities');
  const verdict = XMLValidator.validate(text);
  if (verdict !== true) throw new Error(`malformed XML at line ${verdict.err.line}: ${verdict.err.msg}`);
  const content = parseXml<Record<string, unknown>>(text)[root];
  if (content === undefined) throw new Error(`its root element is not <${root}>`);
  return content;
}

export function listOf<T>(value: T | T[] | null | undefined): T[] {
  return value ? ([value].flat() as T[]) : [];
}
