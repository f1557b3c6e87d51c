import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { z } from 'zod';
import { ReinsError } from '../../core/errors.ts';
import { definitionsSchema } from '../../definitions/json-schema.ts';
import { API_VERSION } from '../../salesforce/api.ts';
import { casesJsonSchema } from '../cases/case.ts';
import { ancestorsOf } from '../cases/suite.ts';
import type { Shape } from './shape.ts';
import { starterFiles } from './starter.ts';
import { PACKED_REINS, packReins, toPosix, workflowFor } from './workflow.ts';
import { writeNew } from './write-new.ts';

const MANIFEST = 'sfdx-project.json';
const manifestSchema = z.object({ packageDirectories: z.array(z.object({ path: z.string() })) });

export interface Initialized {
  /** What to give `reins test` and `reins apply`. */
  folder: string;
  written: string[];
  /** Already there, and left as they are. */
  kept: string[];
  notes: string[];
}

/**
 * Makes a working folder at `path` or, when that is the root of a DX project, in its folder `reins`. `shapeOf` is told
 * the custom objects that the project defines. All is worked out before anything is written.
 */
export async function initialize(path: string, shapeOf?: (own: string[]) => Promise<Shape>): Promise<Initialized> {
  const holding = (name: string): string | undefined => ancestorsOf(path).find((each) => existsSync(join(each, name)));
  const project = holding(MANIFEST);
  const folder = project === resolve(path) ? join(project, 'reins') : resolve(path);
  const repository = holding('.git') ?? project ?? folder;
  const own = project ? await metadataFiles(project) : [];
  const shape = await shapeOf?.(own.flatMap((file) => /([^/]+)\.object-meta\.xml$/.exec(file)?.[1] ?? []));

  const files = new Map<string, string | Uint8Array>();
  const add = (root: string, more: Record<string, string | Uint8Array>): void => {
    for (const [name, content] of Object.entries(more)) files.set(join(root, name), content);
  };
  add(folder, starterFiles(shape?.objects ?? []));
  add(folder, { 'schema/definitions.json': json(definitionsSchema()), 'schema/cases.json': json(casesJsonSchema()) });
  if (!project) add(join(folder, 'org'), emptyProject(basename(folder)));
  // In a team's project the shape goes where only the practice org looks, so that it is never deployed.
  const borrowed = Object.entries(shape?.files ?? {}).filter(
    ([name]) => !own.some((file) => file.endsWith(`/${name}`)),
  );
  add(project ? join(project, 'practice-org') : join(folder, 'org/force-app'), Object.fromEntries(borrowed));
  add(folder, { [PACKED_REINS]: await packReins() });
  add(repository, { '.github/workflows/reins.yml': workflowFor(relative(repository, folder)) });

  const result: Initialized = {
    folder: relative('.', folder) || '.',
    written: [],
    kept: [],
    notes: shape?.notes ?? [],
  };
  for (const [file, content] of files)
    result[(await writeNew(file, content)) ? 'written' : 'kept'].push(relative('.', file));
  return result;
}

function emptyProject(name: string): Record<string, string> {
  const manifest = { name, packageDirectories: [{ path: 'force-app', default: true }], sourceApiVersion: API_VERSION };
  return { [MANIFEST]: json(manifest), 'force-app/.gitkeep': '' };
}

/** The paths of all that lies in a project's package directories. */
async function metadataFiles(project: string): Promise<string[]> {
  const manifest = join(project, MANIFEST);
  try {
    const { packageDirectories } = manifestSchema.parse(JSON.parse(await readFile(manifest, 'utf8')));
    const folders = packageDirectories.map(({ path }) => join(dirname(manifest), path)).filter(existsSync);
    const listed = await Promise.all(folders.map((each) => readdir(each, { recursive: true })));
    return listed.flat().map((file) => `/${toPosix(file)}`);
  } catch (error) {
    const reason = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
    throw new ReinsError('input', 'invalid_project', `${manifest}: ${reason}`, 'Fix that file.');
  }
}

function json(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
