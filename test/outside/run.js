// Runs the tests that read other people's data: npm run test:outside -- DIR [vitest arguments]
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

const [folder, ...rest] = process.argv.slice(2);
if (!folder || !existsSync(resolve(folder, 'recorded'))) {
  console.error('Name the folder that holds recorded/, soql/, describe/, csv/ and apps/: npm run test:outside -- DIR');
  process.exit(2);
}

const { status } = spawnSync(
  process.execPath,
  ['node_modules/vitest/vitest.mjs', 'run', '--project', 'outside', ...rest],
  {
    stdio: 'inherit',
    env: { ...process.env, REINS_OUTSIDE_DIR: resolve(folder) },
  },
);
process.exit(status ?? 1);
