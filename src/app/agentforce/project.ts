import { readdir, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { z } from 'zod';
import { ReinsError } from '../../core/errors.ts';
import { exceedsNesting } from '../../core/json.ts';
import { onDisk, readSources } from '../../definitions/files.ts';
import { describeFinding } from '../../definitions/findings.ts';
import { readYaml } from '../../definitions/read-yaml.ts';
import { parseMetadata } from '../../salesforce/metadata/xml.ts';

export const MANIFEST = 'sfdx-project.json';
const MAX_ENTRIES = 500_000;
const MAX_JSON_LEVELS = 12;

const manifestSchema = z.object({
  packageDirectories: z.array(z.object({ path: z.string().min(1), default: z.boolean().optional() })).min(1),
});

function isInside(root: string, path: string): boolean {
  const way = relative(root, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

export function undefinedIfAbsent(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
  return undefined;
}

/** A DX project that someone else may have written. Nothing outside its folder is read. Paths are relative to it. */
export class Project {
  readonly #root: string;

  private constructor(root: string) {
    this.#root = root;
  }

  static async open(folder: string): Promise<Project> {
    return new Project(await onDisk('read', folder, () => realpath(folder)));
  }

  /** The default one comes first. */
  async packageDirectories(): Promise<string[]> {
    if (!(await this.has(MANIFEST))) {
      const message = `${this.#root} is not a Salesforce DX project: it has no ${MANIFEST}.`;
      throw new ReinsError('input', 'invalid_project', message, 'Name the folder that holds that file.');
    }
    const { packageDirectories } = await this.json(MANIFEST, manifestSchema);
    return packageDirectories
      .toSorted((a, b) => Number(b.default ?? false) - Number(a.default ?? false))
      .map(({ path }) => {
        const full = resolve(this.#root, path.replaceAll('\\', '/'));
        if (isInside(this.#root, full)) return relative(this.#root, full);
        throw this.refusal(MANIFEST, `its package directory "${path}" leaves the project`);
      });
  }

  async has(path: string): Promise<boolean> {
    return (await this.#locate(path)) !== undefined;
  }

  /** Every file below these folders, once. Hidden files, packages and broken links are passed over. */
  async filesIn(folders: string[]): Promise<string[]> {
    const [queue, files, seen] = [[...folders], [] as string[], new Set<string>()];
    for (const folder of queue) {
      const real = await this.#locate(folder);
      if (!real || seen.has(real)) continue;
      seen.add(real);
      for (const entry of await onDisk('read', real, () => readdir(real, { withFileTypes: true }))) {
        if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
        const path = join(folder, entry.name);
        const linked = entry.isSymbolicLink() && (await this.#locate(path));
        const found = linked ? await stat(linked) : entry;
        if (found.isDirectory()) queue.push(path);
        else if (found.isFile()) files.push(path);
      }
      if (files.length + queue.length > MAX_ENTRIES) throw this.refusal('', `it holds over ${MAX_ENTRIES} files`);
    }
    return files.sort();
  }

  async xml<T>(path: string, root: string, shape: z.ZodType<T>): Promise<T> {
    const text = await this.#text(path);
    return this.#shaped(path, shape, () => parseMetadata(text, root));
  }

  async json<T>(path: string, shape: z.ZodType<T>): Promise<T> {
    const text = await this.#text(path);
    return this.#shaped(path, shape, () => {
      const value: unknown = JSON.parse(text);
      if (exceedsNesting(value, MAX_JSON_LEVELS)) throw new Error(`it is nested over ${MAX_JSON_LEVELS} levels deep`);
      return value;
    });
  }

  /** The file's documents that have the key `mark`. */
  async yaml<T>(path: string, mark: string, shape: z.ZodType<T>): Promise<T[]> {
    const { submissions, errors } = readYaml([{ path: join(this.#root, path), text: await this.#text(path) }]);
    if (errors[0]) throw new ReinsError('input', 'invalid_project', describeFinding(errors[0]));
    return submissions
      .filter(({ value }) => value instanceof Object && mark in value)
      .map(({ value }) => this.#shaped(path, shape, () => value));
  }

  refusal(path: string, cause: string): ReinsError {
    const message = `${join(this.#root, path)} is refused: ${cause.replace(/\.$/, '')}. Nothing was written.`;
    return new ReinsError('input', 'invalid_project', message, 'Correct it, or take it out of the project.');
  }

  #shaped<T>(path: string, shape: z.ZodType<T>, parse: () => unknown): T {
    try {
      return shape.parse(parse());
    } catch (error) {
      const issue = error instanceof z.ZodError && error.issues[0];
      throw this.refusal(path, issue ? `${issue.path.join('.')}: ${issue.message}` : (error as Error).message);
    }
  }

  async #text(path: string): Promise<string> {
    const real = await this.#locate(path);
    if (!real || !(await stat(real)).isFile()) throw this.refusal(path, 'it is not a file');
    return (await readSources([real]))[0]?.text ?? '';
  }

  /** Where the path leads once links are followed, if anywhere. */
  async #locate(path: string): Promise<string | undefined> {
    const full = join(this.#root, path);
    const real = await onDisk('read', full, () => realpath(full).catch(undefinedIfAbsent));
    if (real && !isInside(this.#root, real)) throw this.refusal(path, 'it is a link that leaves the project');
    return real;
  }
}
