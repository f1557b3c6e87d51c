// Reads XLSX directly, because a cell's meaning lies partly in its format and type: 25% is stored as 0.25, a postal
// code's leading zeros exist only in its format, and a typed #N/A is an error cell. Readers that return bare values
// lose all three.
import { posix } from 'node:path';
import { format, getFormatFromId, getFormatInfo, isValidFormat } from 'numfmt';
import { Fault } from './archive.js';
import { findAll, walkXml } from './xml.js';

/** @import { Cell, Row } from '../source.ts' */
/** @typedef {{ strings: string[], styles: ((number: number) => Cell)[], cells: number }} Shared */

const PAGE_ROWS = 1000;
const MAX_COLUMNS = 16_384;
const MAX_CELLS = 20_000_000;
const DAY_SECONDS = 86_400;
const UNIX_EPOCH_SERIAL = { 1900: 25_569, 1904: 24_107 };
/** Excel's own name for a formula that has no result. */
const NOT_CALCULATED = '#CALC!';

/**
 * @param {import('./archive.js').Archive} part
 * @returns {import('../parse-in-worker.ts').WorkbookSheet[]}
 */
export function readWorkbook(part) {
  const workbook = part('xl/workbook.xml');
  const links = findAll(part('xl/_rels/workbook.xml.rels'), 'Relationship');
  /** @param {(link: import('./xml.js').Attributes) => unknown} test */
  const linked = (test) => part(posix.resolve('/xl', links.find(test)?.Target ?? '').slice(1));
  const from1904 = ['1', 'true'].includes(findAll(workbook, 'workbookPr')[0]?.date1904 ?? '');
  const shared = {
    cells: 0,
    strings: readStrings(linked(({ Type }) => Type?.endsWith('/sharedStrings'))),
    styles: readStyles(
      linked(({ Type }) => Type?.endsWith('/styles')),
      UNIX_EPOCH_SERIAL[from1904 ? 1904 : 1900],
    ),
  };
  return findAll(workbook, 'sheet').map(({ name = '', state = 'visible', id }) => ({
    name,
    hidden: state !== 'visible',
    pages: readSheet(linked(({ Id }) => Id === id) ?? damaged(), shared),
  }));
}

/** Gathers a string's runs, without their phonetic guides. */
class RichText {
  #text = '';
  #before = '';

  /** @param {string} name */
  open(name) {
    if (name === 'rPh') this.#before = this.#text;
  }

  /** @param {string} name @param {string} text */
  close(name, text) {
    if (name === 't') this.#text += text;
    else if (name === 'rPh') this.#text = this.#before;
  }

  take() {
    const text = this.#text;
    this.#text = '';
    return unescaped(text);
  }
}

/** @param {string} text */
function unescaped(text) {
  return text.replace(/_x([\dA-F]{4})_/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))).trim();
}

/** @param {Uint8Array | undefined} xml */
function readStrings(xml) {
  /** @type {string[]} */
  const strings = [];
  const rich = new RichText();
  walkXml(xml, {
    open: (name) => rich.open(name),
    close: (name, text) => (name === 'si' ? strings.push(rich.take()) : rich.close(name, text)),
  });
  return strings;
}

/** @param {Uint8Array | undefined} xml @param {number} epoch */
function readStyles(xml, epoch) {
  const custom = new Map(findAll(xml, 'numFmt', 'numFmts').map((each) => [each.numFmtId, each.formatCode]));
  return findAll(xml, 'xf', 'cellXfs').map(({ numFmtId = '0' }) =>
    numberReader(custom.get(numFmtId) ?? getFormatFromId(Number(numFmtId)), epoch),
  );
}

/** @param {string} pattern @param {number} epoch @returns {(number: number) => Cell} */
function numberReader(pattern, epoch) {
  if (!pattern || !isValidFormat(pattern)) return plainNumber;
  const { type, isDate, isPercent, maxDecimals, grouped } = getFormatInfo(pattern);
  if (isDate) return (serial) => isoText(serial, epoch, type === 'time');
  if (isPercent) {
    return (fraction) => {
      const { number, text } = plainNumber(fraction * 100);
      return { number, text: `${text}%` };
    };
  }
  const isDigitMask = type === 'number' && maxDecimals === 0 && !grouped;
  return (number) =>
    isDigitMask && Number.isInteger(number) ? { number, text: format(pattern, number).trim() } : plainNumber(number);
}

/** Excel keeps 15 digits. What lies beyond them is noise from binary fractions. @param {number} stored */
function plainNumber(stored) {
  const number = Number.isInteger(stored) ? stored : Number(stored.toPrecision(15));
  return { number, text: String(number) };
}

/** @param {number} serial @param {number} epoch @param {boolean} shownAsTime */
function isoText(serial, epoch, shownAsTime) {
  const moment = new Date(Math.round((serial - epoch) * DAY_SECONDS) * 1000);
  if (Number.isNaN(moment.getTime())) return plainNumber(serial);
  const [date = '', time = ''] = moment.toISOString().slice(0, -5).split('T');
  if (shownAsTime && serial < 1) return time;
  return time === '00:00:00' ? date : `${date} ${time}`;
}

/** @param {Uint8Array} xml @param {Shared} shared */
function readSheet(xml, shared) {
  /** @type {string[]} */
  const pages = [];
  /** @type {Row[]} */
  const page = [];
  /** @type {Row} */
  let row = { line: 0, cells: [] };
  /** @type {import('./xml.js').Attributes} */
  let cell = {};
  /** @type {string | undefined} */
  let stored;
  let [column, hasFormula] = [-1, false];
  const rich = new RichText();
  walkXml(xml, {
    open(name, attributes) {
      if (name === 'c') {
        [cell, stored, hasFormula] = [attributes(), undefined, false];
        column = cell.r ? columnOf(cell.r) : column + 1;
      } else if (name === 'row') {
        [row, column] = [{ line: Number(attributes().r ?? row.line + 1), cells: [] }, -1];
      } else rich.open(name);
    },
    close(name, text) {
      if (name === 'v') stored = text;
      else if (name === 'is') stored = rich.take();
      else if (name === 'f') hasFormula = true;
      else if (name === 'c') {
        const value = hasFormula && !stored && cell.t !== 'str' ? NOT_CALCULATED : cellValue(cell, stored, shared);
        if (value === '') return;
        while (row.cells.length < column) row.cells.push('');
        row.cells[column] = value;
      } else if (name === 'row') {
        if (row.cells.length > 0) page.push(row);
        shared.cells += row.cells.length;
        if (shared.cells > MAX_CELLS) throw new Fault('file_too_many_cells');
        if (page.length === PAGE_ROWS) pages.push(JSON.stringify(page.splice(0)));
      } else rich.close(name, text);
    },
  });
  return [...pages, JSON.stringify(page)];
}

/** @param {import('./xml.js').Attributes} cell @param {string | undefined} stored @param {Shared} shared */
function cellValue({ t: type = 'n', s: style = '0' }, stored, { strings, styles }) {
  if (!stored) return '';
  if (type === 's') return strings[Number(stored)] ?? damaged();
  if (type === 'b') return stored === '1' || stored === 'true' ? 'TRUE' : 'FALSE';
  if (type === 'str') return unescaped(stored);
  if (type !== 'n' || !Number.isFinite(Number(stored))) return stored;
  return (styles[Number(style)] ?? plainNumber)(Number(stored));
}

/** @param {string} address Such as `AB12`. */
function columnOf(address) {
  let column = 0;
  for (let at = 0; address.charCodeAt(at) >= 65; at++) column = column * 26 + address.charCodeAt(at) - 64;
  return column >= 1 && column <= MAX_COLUMNS ? column - 1 : damaged();
}

/** @returns {never} */
function damaged() {
  throw new Fault('file_damaged');
}
