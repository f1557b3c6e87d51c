import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { ReinsError } from '../../core/errors.ts';
import { isTestCase } from '../../definitions/apply.ts';
import { readSources } from '../../definitions/files.ts';
import { readYaml, type Source } from '../../definitions/read-yaml.ts';
import { type PlacedCase, readCases } from './read-cases.ts';

export interface Suite {
  cases: PlacedCase[];
  definitions: Source[];
  /** The DX project of the practice org. Without one it is the demo company. */
  project: string | undefined;
}

interface Choices {
  definitions?: string | undefined;
  project?: string | undefined;
}

/** The cases at `path`, with the definitions and the DX project that lie around them. */
export async function loadSuite(path: string, chosen: Choices): Promise<Suite> {
  const sources = await readSources([path]);
  const cases = readCases(sources);
  if (cases.length === 0) {
    const next = 'A case is a YAML document that starts with "case: NAME". "reins init" writes some to start from.';
    throw new ReinsError('input', 'no_cases', `There are no test cases in ${path}.`, next);
  }
  const here = definitionsAmong(sources);
  const isFile = sources[0]?.path === path;
  const tests = ancestorsOf(path).find((folder) => basename(folder) === 'tests');
  const standsAlone = here.length > 0 || !(tests || isFile);
  const root = standsAlone ? path : relative('.', dirname(tests ?? path)) || '.';
  const elsewhere = chosen.definitions ?? (standsAlone ? undefined : root);
  const definitions = elsewhere === undefined ? here : definitionsAmong(await readSources([elsewhere]));
  if (definitions.length === 0) {
    const message = `There are no agents in ${elsewhere ?? root} for the cases to use.`;
    throw new ReinsError('input', 'no_definitions', message, 'Name their folder with --definitions.');
  }
  return { cases, definitions, project: chosen.project ?? projectAround(root) };
}

/** A project holds other YAML too, such as a linter's settings. A file that cannot be read may be ours, so it stays. */
function definitionsAmong(sources: Source[]): Source[] {
  return sources.filter((source) => {
    const { submissions, errors } = readYaml([source]);
    const defines = (value: unknown): boolean =>
      value instanceof Object && !isTestCase(value) && ('agent' in value || 'tool' in value);
    return errors.length > 0 || submissions.some(({ value }) => defines(value));
  });
}

/** The DX project in the folder `org` of `path`, or else the nearest that holds `path`. */
function projectAround(path: string): string | undefined {
  return [resolve(path, 'org'), ...ancestorsOf(path)].find((folder) => existsSync(join(folder, 'sfdx-project.json')));
}

/** From the path itself to the root. */
export function ancestorsOf(path: string): string[] {
  const self = resolve(path);
  return self === dirname(self) ? [self] : [self, ...ancestorsOf(dirname(self))];
}
