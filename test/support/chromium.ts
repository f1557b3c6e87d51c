import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export function findChromium(): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const paths = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) =>
    folders.map((at) => join(at, name)),
  );
  const found = process.env.CHROMIUM ?? paths.find((path) => existsSync(path));
  if (!found) throw new Error('This needs Chromium. Put it on PATH, or name it in CHROMIUM.');
  return found;
}
