import { stringify } from 'yaml';
import type { Store } from '../store/store.ts';
import { type Definition, idOf } from './definition.ts';
import type { Source } from './read-yaml.ts';
import { live, readLatest } from './stored.ts';

/** Every live definition as a file of its own. Applying these changes nothing. */
export async function exportDefinitions(store: Store): Promise<Source[]> {
  return live(await readLatest(store.db)).map(({ definition }) => toSource(definition));
}

export function toSource(definition: Definition): Source {
  const { type, name } = idOf(definition);
  return { path: `${type}s/${name}.yaml`, text: stringify(definition, { lineWidth: 0 }) };
}
