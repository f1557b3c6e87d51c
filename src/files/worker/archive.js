import { crc32 } from 'node:zlib';
import { unzipSync } from 'fflate';

const ENTRY_SIGNATURE = 0x02014b50;
/** Offsets within an entry of a zip file's directory. */
const ENTRY = { checksum: 16, nameLength: 28, name: 46 };

/** A refusal whose message is its code. */
export class Fault extends Error {}

/** @typedef {(path: string) => Uint8Array | undefined} Archive */

/**
 * Checks a zip file's size from its directory, and unpacks parts only on demand. A part never grows past the size
 * that the directory gives it.
 * @param {Uint8Array} bytes
 * @param {number} maxUnpackedBytes
 * @param {string} requiredPart
 * @returns {Archive}
 */
export function openArchive(bytes, maxUnpackedBytes, requiredPart) {
  let [unpacked, found] = [0, false];
  unzipSync(bytes, {
    filter({ name, originalSize }) {
      unpacked += originalSize;
      found ||= samePath(name, requiredPart);
      return false;
    },
  });
  if (unpacked > maxUnpackedBytes) throw new Fault('file_inflates');
  if (!found) throw new Fault('file_unsupported');
  return (path) => {
    const [name, part] = Object.entries(unzipSync(bytes, { filter: (entry) => samePath(entry.name, path) }))[0] ?? [];
    if (name && part && crc32(part) !== listedChecksum(bytes, name)) throw new Fault('file_damaged');
    return part;
  };
}

/**
 * fflate neither checks nor reports checksums, and one flipped bit can inflate to other digits without an error.
 * @param {Uint8Array} bytes
 * @param {string} name
 */
function listedChecksum(bytes, name) {
  const zip = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = zip.lastIndexOf(name); at >= ENTRY.name; at = zip.lastIndexOf(name, at - 1)) {
    const entry = at - ENTRY.name;
    const isWholeName = zip.readUInt16LE(entry + ENTRY.nameLength) === Buffer.byteLength(name);
    if (zip.readUInt32LE(entry) === ENTRY_SIGNATURE && isWholeName) return zip.readUInt32LE(entry + ENTRY.checksum);
  }
  return undefined;
}

/** @param {string} name @param {string} path */
function samePath(name, path) {
  return name.replaceAll('\\', '/').toLowerCase() === path.toLowerCase();
}
