import type { Category } from '../core/call.ts';
import { ReinsError } from '../core/errors.ts';
import type { Kind } from '../tools/kind.ts';

/** The one rule on locks, for the builder, for YAML and at run time. */
export function lockRefusal(kind: Kind, chosen: unknown): ReinsError | undefined {
  const { default: locked, lock } = kind.category;
  if (!lock || chosen === undefined || chosen === locked) return undefined;
  return new ReinsError(
    'tool',
    'category_locked',
    `The category of a ${kind.name} tool is locked to ${locked}. ${lock}`,
    'Remove "category" from the definition.',
  );
}

export function categoryOf(kind: Kind, chosen: Category | undefined): Category {
  return kind.category.lock ? kind.category.default : (chosen ?? kind.category.default);
}
