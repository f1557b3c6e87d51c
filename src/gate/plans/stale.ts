import type { Layer, Problem } from '../../core/errors.ts';

const LAYERS = {
  record_changed: 'policy',
  rules_changed: 'policy',
  tool_changed: 'agent',
  access_changed: 'agent',
} as const satisfies Record<string, Layer>;

/** Why a card no longer holds. `what` has happened since it was drawn. */
export function stale(code: keyof typeof LAYERS, what: string): Problem {
  const next = 'Propose it again, or run `reins renew` with its id, for a fresh card.';
  return { code, layer: LAYERS[code], message: `${what} since the card was drawn.`, next };
}

export function isStale(code: string): boolean {
  return Object.hasOwn(LAYERS, code);
}
