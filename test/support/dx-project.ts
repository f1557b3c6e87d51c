import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

/** Writes a DX project for the running test. `files` maps paths to text; the package directory is `app`. */
export function writeProject(files) {
  const root = mkdtempSync(path.join(tmpdir(), 'reins-project-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const manifest = JSON.stringify({ packageDirectories: [{ path: 'app' }] });
  for (const [file, text] of Object.entries({ 'sfdx-project.json': manifest, 'app/.keep': '', ...files })) {
    mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    writeFileSync(path.join(root, file), text);
  }
  return root;
}

/** A metadata file. A list repeats its element, and an object nests. */
export function metadata(content) {
  const escaped = (text) => `${text}`.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const elements = (node) =>
    Object.entries(node)
      .flatMap(([name, values]) =>
        [values]
          .flat()
          .map((value) => `<${name}>${value instanceof Object ? elements(value) : escaped(value)}</${name}>`),
      )
      .join('');
  return `<?xml version="1.0" encoding="UTF-8"?>\n<Metadata xmlns="http://soap.sforce.com/2006/04/metadata">${elements(content)}</Metadata>`;
}
