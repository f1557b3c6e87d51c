import { makeId } from '../schema/ids.ts';
import type { Field, Seed, SObject, Values } from '../schema/model.ts';
import { type Objects, resolvePath } from '../schema/objects.ts';
import { standardObjects } from '../schema/standard/index.ts';
import type { Source } from './source.ts';

/** A project while it is being loaded: its files, and the objects and records read from them so far. */
export class Project {
  readonly source: Source;
  readonly objects: Objects = standardObjects();
  readonly seeds: Seed[] = [];
  /** The ids that data files may refer to as `@name`. */
  readonly references = new Map<string, string>();
  readonly #serials = new Map<SObject, number>();

  constructor(source: Source) {
    this.source = source;
  }

  object(name: string): SObject {
    const object = this.objects.get(name.toLowerCase());
    if (!object) throw new Error(`the practice org has no object ${name}`);
    return object;
  }

  /** The fields along a path such as `Account.Name`. */
  path(object: SObject, path: string): Field[] {
    const fields = resolvePath(this.objects, object, path);
    if (!fields) throw new Error(`the practice org has no field ${object.name}.${path}`);
    return fields;
  }

  /** The field at the end of a path. */
  field(object: SObject, path: string): Field {
    return this.path(object, path).reduce((_, next) => next);
  }

  /** Adds a record that exists from the start. Its id depends only on its object and its place in line. */
  seed(objectName: string, values: Values, reference?: string): Seed['values'] {
    const object = this.object(objectName);
    const serial = (this.#serials.get(object) ?? 0) + 1;
    this.#serials.set(object, serial);
    const seed = { object: object.name, values: { ...values, Id: makeId(object.keyPrefix, serial) } };
    this.seeds.push(seed);
    if (reference) this.references.set(reference, seed.values.Id);
    return seed.values;
  }
}
