// @ts-expect-error saxen has no type declarations
import { decode, Parser } from 'saxen';
import { Fault } from './archive.js';

const PIECE_BYTES = 256 * 1024;

/** @typedef {Record<string, string | undefined>} Attributes */

/**
 * Walks an XML part without building a tree. Names come without their namespace prefix.
 * @param {Uint8Array | undefined} bytes
 * @param {{ open?(name: string, attributes: () => Attributes): void, close?(name: string, text: string): void }} on
 */
export function walkXml(bytes, on) {
  if (!bytes) return;
  const parser = new Parser();
  let [text, depth] = ['', 0];
  parser.on('openTag', (/** @type {string} */ name, /** @type {() => Attributes} */ attributes) => {
    text = '';
    depth++;
    on.open?.(localName(name), attributes);
  });
  parser.on('text', (/** @type {string} */ raw) => (text += decode(raw)));
  parser.on('cdata', (/** @type {string} */ raw) => (text += raw));
  parser.on('closeTag', (/** @type {string} */ name) => {
    depth--;
    on.close?.(localName(name), text);
  });
  const decoder = new TextDecoder('utf-8', { fatal: true });
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
    parser.write(decoder.decode(bytes.subarray(at, at + PIECE_BYTES), { stream: true }));
  }
  parser.end();
  if (depth !== 0) throw new Fault('file_damaged');
}

/**
 * The attributes of every element with this name, under their local names.
 * @param {Uint8Array | undefined} bytes
 * @param {string} element
 * @param {string} [within] Skips the elements that stand before this one.
 */
export function findAll(bytes, element, within) {
  /** @type {Attributes[]} */
  const found = [];
  let inside = within === undefined;
  walkXml(bytes, {
    open(name, attributes) {
      inside ||= name === within;
      if (!inside || name !== element) return;
      found.push(Object.fromEntries(Object.entries(attributes()).map(([key, raw]) => [localName(key), decode(raw)])));
    },
    close(name) {
      if (name === within) inside = false;
    },
  });
  return found;
}

/** @param {string} name */
function localName(name) {
  return name.slice(name.indexOf(':') + 1);
}
