import { distance } from 'fastest-levenshtein';

/** The choices most like a misspelt name, best first, so that a mistake can be repaired in one step. */
export function nearest(name: string, choices: Iterable<string>, count = 3): string[] {
  const wanted = name.slice(0, 100).toLowerCase();
  return [...choices]
    .map((choice) => {
      const candidate = choice.toLowerCase();
      const overlaps = candidate.includes(wanted) || wanted.includes(candidate);
      const gap = distance(wanted, candidate) / Math.max(wanted.length, candidate.length, 1);
      return { choice, gap: overlaps ? gap / 2 : gap };
    })
    .filter(({ gap }) => gap <= 0.6)
    .sort((a, b) => a.gap - b.gap)
    .slice(0, count)
    .map(({ choice }) => choice);
}

/** A next step that names the nearest choices, or `otherwise` when nothing is close. */
export function suggest(name: string, choices: Iterable<string>, otherwise: string): string {
  const close = nearest(name, choices);
  return close.length > 0 ? `Did you mean ${close.join(', ')}?` : otherwise;
}
