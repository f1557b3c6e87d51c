import { strToU8, zipSync } from 'fflate';

/** A file in memory, cut into chunks as the store would hand it out. */
export function fileOf(name, content, chunkBytes = 1024 * 1024) {
  const bytes = Buffer.from(content);
  return {
    name,
    size: bytes.length,
    async *chunks() {
      for (let at = 0; at < bytes.length; at += chunkBytes) yield bytes.subarray(at, at + chunkBytes);
    },
  };
}

const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const OFFICE = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const SHEET_TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml';

function links(targets) {
  const items = targets.map(([type, to], at) => `<Relationship Id="r${at}" Type="${OFFICE}/${type}" Target="${to}"/>`);
  return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${items.join('')}</Relationships>`;
}

function pack(parts, types) {
  const overrides = Object.entries(types).map(
    ([part, type]) => `<Override PartName="/${part}" ContentType="${type}+xml"/>`,
  );
  const defaults = '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>';
  const all = {
    '[Content_Types].xml': `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">${defaults}${overrides.join('')}</Types>`,
    ...parts,
  };
  return zipSync(Object.fromEntries(Object.entries(all).map(([name, xml]) => [name, strToU8(xml)])));
}

/**
 * A workbook from rows by sheet name. A cell is text, a number, a boolean, `{ number, format }`, or `{ raw }` for what
 * follows a cell's address in the XML.
 */
export function xlsxOf(sheets, { date1904 = false, hidden = [] } = {}) {
  const [strings, formats] = [new Map(), new Map()];
  const indexIn = (map, key) => map.get(key) ?? map.set(key, map.size).get(key);
  const content = (cell) => {
    if (typeof cell === 'string') return `t="s"><v>${indexIn(strings, cell)}</v>`;
    if (typeof cell === 'boolean') return `t="b"><v>${Number(cell)}</v>`;
    if (typeof cell === 'number') return `><v>${cell}</v>`;
    return cell.raw ?? `s="${indexIn(formats, cell.format) + 1}"><v>${cell.number}</v>`;
  };
  const cellsOf = (cells, line) =>
    cells.map((cell, at) => (cell === '' ? '' : `<c r="${String.fromCharCode(65 + at)}${line}" ${content(cell)}</c>`));
  const names = Object.keys(sheets);
  const paths = names.map((_, at) => `worksheets/sheet${at + 1}.xml`);
  const worksheets = names.map((name, at) => {
    const rows = sheets[name].map((cells, row) => `<row r="${row + 1}">${cellsOf(cells, row + 1).join('')}</row>`);
    return [`xl/${paths[at]}`, `<worksheet ${MAIN}><sheetData>${rows.join('')}</sheetData></worksheet>`];
  });
  const listed = names.map(
    (name, at) =>
      `<sheet name="${escaped(name)}" sheetId="${at + 1}" r:id="r${at}"${hidden.includes(name) ? ' state="hidden"' : ''}/>`,
  );
  const codes = [...formats.keys()];
  const custom = codes.map((code, at) =>
    typeof code === 'string' ? `<numFmt numFmtId="${164 + at}" formatCode="${escaped(code)}"/>` : '',
  );
  const styles = codes.map((code, at) => `<xf numFmtId="${typeof code === 'string' ? 164 + at : code}"/>`);
  return pack(
    {
      '_rels/.rels': links([['officeDocument', 'xl/workbook.xml']]),
      'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${OFFICE}"><workbookPr${date1904 ? ' date1904="1"' : ''}/><sheets>${listed.join('')}</sheets></workbook>`,
      'xl/_rels/workbook.xml.rels': links([
        ...paths.map((path) => ['worksheet', path]),
        ['sharedStrings', 'sharedStrings.xml'],
        ['styles', 'styles.xml'],
      ]),
      ...Object.fromEntries(worksheets),
      'xl/sharedStrings.xml': `<sst ${MAIN}>${[...strings.keys()].map((text) => `<si><t>${escaped(text)}</t></si>`).join('')}</sst>`,
      'xl/styles.xml': `<styleSheet ${MAIN}><numFmts>${custom.join('')}</numFmts><fonts><font/></fonts><fills><fill/></fills><borders><border/></borders><cellXfs><xf numFmtId="0"/>${styles.join('')}</cellXfs></styleSheet>`,
    },
    {
      'xl/workbook.xml': `${SHEET_TYPE}.sheet.main`,
      'xl/sharedStrings.xml': `${SHEET_TYPE}.sharedStrings`,
      'xl/styles.xml': `${SHEET_TYPE}.styles`,
      ...Object.fromEntries(paths.map((path) => [`xl/${path}`, `${SHEET_TYPE}.worksheet`])),
    },
  );
}

export function docxOf(paragraphs) {
  const body = paragraphs.map((text) => `<w:p><w:r><w:t>${escaped(text)}</w:t></w:r></w:p>`).join('');
  return pack(
    {
      '_rels/.rels': links([['officeDocument', 'word/document.xml']]),
      'word/document.xml': `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`,
    },
    { 'word/document.xml': 'application/vnd.openxmlformats-officedocument.wordprocessingml.document.main' },
  );
}

/** A PDF of one page. Without text it has only a drawing, as a scan has only an image. */
export function pdfOf(text, { encrypted = false } = {}) {
  const content = text ? `BT /F1 12 Tf 72 720 Td (${text}) Tj ET` : '0 0 100 100 re f';
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    '<</Type/Pages/Kids[3 0 R]/Count 1>>',
    '<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>',
    `<</Length ${content.length}>>\nstream\n${content}\nendstream`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
    `<</Filter/Standard/V 1/R 2/P -4/O<${'11'.repeat(32)}>/U<${'22'.repeat(32)}>>>`,
  ];
  let pdf = '%PDF-1.4\n';
  const offsets = objects.map((object, at) => {
    const offset = pdf.length;
    pdf += `${at + 1} 0 obj\n${object}\nendobj\n`;
    return `${String(offset).padStart(10, '0')} 00000 n \n`;
  });
  const lock = encrypted ? '/Encrypt 6 0 R/ID[<00><00>]' : '';
  return `${pdf}xref\n0 7\n0000000000 65535 f \n${offsets.join('')}trailer\n<</Size 7/Root 1 0 R${lock}>>\nstartxref\n${pdf.length}\n%%EOF\n`;
}
