import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join, posix, resolve, sep } from 'node:path';
import { zipSync } from 'fflate';
import { stringify } from 'yaml';
import { ReinsError } from '../../core/errors.ts';

/** Reins is on no registry, so CI gets it from this file, which also holds the team to one version. */
export const PACKED_REINS = 'vendor/reins.zip';

/** What `reins test` does not use: the console, compiled code, source maps and types. */
const NOT_NEEDED = /^dist\/(console|\.cache)(\/|$)|\.(map|d\.ts)$/;

/** The running Reins, without its dependencies. */
export async function packReins(): Promise<Uint8Array> {
  const root = resolve(createRequire(import.meta.url).resolve('#demo/agents/support.yaml'), '../../..');
  if (!existsSync(join(root, 'dist/cli.js'))) {
    throw new ReinsError('reins', 'not_built', 'Reins is not built, so CI cannot be given it.', 'Run "npm run build".');
  }
  const built = (await readdir(join(root, 'dist'), { recursive: true })).map((path) => `dist/${toPosix(path)}`);
  const paths = ['package.json', 'package-lock.json', ...built.filter((path) => /\.[a-z]+$/.test(path))];
  const needed = paths.filter((path) => !NOT_NEEDED.test(path) && existsSync(join(root, path)));
  return zipSync(
    Object.fromEntries(await Promise.all(needed.map(async (path) => [path, await readFile(join(root, path))]))),
  );
}

/** A GitHub Actions workflow for the folder at this path in its repository. It needs no secret. */
export function workflowFor(folder: string): string {
  const where = toPosix(folder) || '.';
  const steps = [
    { uses: 'actions/checkout@v4' },
    { uses: 'actions/setup-node@v4', with: { 'node-version': 22 } },
    {
      name: 'Install Reins',
      run: [
        `unzip -q ${PACKED_REINS} -d "$RUNNER_TEMP/reins"`,
        'cd "$RUNNER_TEMP/reins"',
        'npm install --omit=dev --ignore-scripts --no-audit --no-fund\n',
      ].join('\n'),
    },
    {
      name: 'Test the agents',
      run: 'node "$RUNNER_TEMP/reins/dist/cli.js" test . --strict --junit "$RUNNER_TEMP/reins.xml"',
    },
    {
      uses: 'actions/upload-artifact@v4',
      if: 'always()',
      with: { name: 'reins-results', path: `\${{ runner.temp }}/reins.xml` },
    },
  ];
  const job = {
    'runs-on': 'ubuntu-latest',
    'timeout-minutes': 15,
    defaults: { run: { 'working-directory': where } },
    steps,
  };
  const workflow = {
    name: 'Reins',
    on: ['push', 'pull_request'],
    permissions: { contents: 'read' },
    jobs: { test: job },
  };
  const note = `# To test with a newer Reins, delete ${posix.join(where, PACKED_REINS)} and run "reins init" again.\n`;
  return note + stringify(workflow, { lineWidth: 0 });
}

export function toPosix(path: string): string {
  return path.replaceAll(sep, '/');
}
