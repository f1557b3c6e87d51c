import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A path inside the folder that was given to `npm run test:outside`. */
export function outsidePath(...parts) {
  const folder = process.env.REINS_OUTSIDE_DIR;
  if (!folder) throw new Error('Run these tests with: npm run test:outside -- DIR');
  return join(folder, ...parts);
}

/** The JSON files of a folder in name order, each with its `file` name added. */
export function readJsonFiles(folder) {
  const files = readdirSync(outsidePath(folder)).filter((file) => file.endsWith('.json'));
  return files.sort().map((file) => ({ file, ...JSON.parse(readFileSync(outsidePath(folder, file), 'utf8')) }));
}

export function readJsonLines(file) {
  const lines = readFileSync(outsidePath(file), 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}
