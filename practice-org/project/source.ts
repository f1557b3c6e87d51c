import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import type { Skipped } from '../schema/model.ts';
import { parseXml, type Xml } from './xml.ts';

const MAX_FILE_MEGABYTES = 50;
/** Metadata for the practice org alone. It is no package directory, so it is never deployed. */
const PRACTICE_ONLY = 'practice-org';

const manifestSchema = z.object({
  name: z.string().optional(),
  packageDirectories: z.array(z.object({ path: z.string() })),
});

/** A project that cannot be loaded. The message starts with the file at fault. */
export class ProjectError extends Error {
  override name = 'ProjectError';

  constructor(file: string, cause: unknown) {
    super(`${file}: ${reasonOf(cause)}`);
  }
}

export function reasonOf(cause: unknown): string {
  if (cause instanceof z.ZodError) return z.prettifyError(cause);
  return cause instanceof Error ? cause.message : String(cause);
}

/** One metadata file. */
export interface Component {
  file: string;
  /** The file's name without its suffix. */
  name: string;
  /** For a field, record type or rule, the object whose folder it is in. */
  object: string;
  xml: Xml;
}

/** A DX project's files, by their paths inside it. Nothing outside the project's folder is ever read. */
export class Source {
  readonly name: string;
  readonly #root: string;
  readonly #untaken = new Set<string>();
  readonly #skipped: Skipped[] = [];

  constructor(root: string) {
    if (!existsSync(path.join(root, 'sfdx-project.json'))) {
      throw new ProjectError(root, 'no sfdx-project.json here; give the root folder of a Salesforce DX project');
    }
    this.#root = realpathSync(root);
    const manifest = this.json('sfdx-project.json', manifestSchema);
    this.name = manifest.name ?? path.basename(this.#root);
    const visited = new Set<string>();
    for (const directory of manifest.packageDirectories) {
      const folder = path.posix.normalize(directory.path.replaceAll('\\', '/'));
      if (this.exists(folder)) this.#collect(folder, visited);
      else this.skip(folder, 'sfdx-project.json names this folder, but it is not there');
    }
    if (this.exists(PRACTICE_ONLY)) this.#collect(PRACTICE_ONLY, visited);
  }

  #collect(entry: string, visited: Set<string>): void {
    const real = this.locate(entry);
    if (visited.has(real)) return;
    visited.add(real);
    if (statSync(real).isFile()) this.#untaken.add(entry);
    else for (const child of this.list(entry)) this.#collect(child, visited);
  }

  /** The file's real, absolute path. */
  locate(file: string): string {
    const absolute = path.resolve(this.#root, file);
    const real = existsSync(absolute) ? realpathSync(absolute) : undefined;
    const inside = path.relative(this.#root, real ?? absolute);
    if (inside.split(path.sep)[0] === '..' || path.isAbsolute(inside)) {
      throw new ProjectError(file, "this path leaves the project's folder; move the file into the project");
    }
    if (!real) throw new ProjectError(file, 'the project names this path, but nothing is there');
    return real;
  }

  exists(file: string): boolean {
    return existsSync(path.resolve(this.#root, file));
  }

  list(folder: string): string[] {
    if (!this.exists(folder) || !statSync(this.locate(folder)).isDirectory()) return [];
    return readdirSync(this.locate(folder))
      .filter((name) => !name.startsWith('.') && name !== 'node_modules')
      .sort()
      .map((name) => path.posix.join(folder, name));
  }

  /** Reads a file and hands its text to `parse`. Whatever that throws is reported against the file. */
  read<T>(file: string, parse: (text: string) => T): T {
    const real = this.locate(file);
    this.#untaken.delete(file);
    try {
      const stats = statSync(real);
      if (!stats.isFile()) throw new Error('this is not a file');
      if (stats.size > MAX_FILE_MEGABYTES * 2 ** 20) throw new Error(`it is over ${MAX_FILE_MEGABYTES} MB; split it`);
      return parse(new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(real)));
    } catch (cause) {
      throw cause instanceof ProjectError ? cause : new ProjectError(file, cause);
    }
  }

  json<T>(file: string, schema: z.ZodType<T>): T {
    return this.read(file, (text) => schema.parse(JSON.parse(text)));
  }

  /** Every `NAME.type-meta.xml` in the package directories. Each file is handed out once. */
  take(type: string): Component[] {
    const suffix = `.${type}-meta.xml`;
    return [...this.#untaken]
      .filter((file) => file.endsWith(suffix))
      .map((file) => ({
        file,
        name: path.posix.basename(file, suffix),
        object: file.split('/').at(-3) ?? '',
        xml: this.read(file, parseXml),
      }));
  }

  /** Loads each component of a type. One that `load` throws on is skipped, with that reason. */
  async each(type: string, load: (component: Component) => void | Promise<void>): Promise<void> {
    for (const component of this.take(type)) {
      try {
        await load(component);
      } catch (cause) {
        if (cause instanceof ProjectError) throw cause;
        this.skip(component.file, reasonOf(cause));
      }
    }
  }

  skip(file: string, reason: string): void {
    if (!this.#skipped.some((each) => each.file === file && each.reason === reason))
      this.#skipped.push({ file, reason });
  }

  /** What was skipped on purpose, then every file that nothing asked for. */
  skipped(): Skipped[] {
    const unread = [...this.#untaken].map((file) => {
      const type = /\.(\w+?)(-meta\.xml)?$/.exec(file)?.[1] ?? 'such';
      return { file, reason: `the practice org does not model ${type} files` };
    });
    return [...this.#skipped, ...unread];
  }
}
