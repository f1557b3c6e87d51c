import { median } from './measure.ts';

/** A count, or one sample from each round. */
type Figure = number | number[];

export interface Named {
  name: string;
  figure: Figure;
}

export interface Target {
  text: string;
  isMet(reins: number, peer: number): boolean;
}

export interface Row {
  work: string;
  unit: string;
  reins: Figure;
  /** What Reins is held against: another product, or Reins itself on the easier input. */
  peer?: Named;
  /** What nothing could beat on this machine. */
  limit?: Named;
  target?: Target;
}

export function atMost(most: number): Target {
  return { text: `≤ ${format(most)}`, isMet: (reins) => reins <= most };
}

export function ratioAtLeast(least: number): Target {
  return { text: `ratio ≥ ${least}`, isMet: (reins, peer) => reins / peer >= least };
}

export function ratioAtMost(most: number): Target {
  return { text: `ratio ≤ ${most}`, isMet: (reins, peer) => reins / peer <= most };
}

export const HEADINGS = ['Work', 'Reins', 'Peer', 'Limit', 'Ratio', 'Target'];

export function cellsOf({ work, unit, reins, peer, limit, target }: Row): string[] {
  const named = (other?: Named): string => (other ? `${spread(other.figure)}, ${other.name}` : '');
  const [ours, theirs] = [middle(reins), peer ? middle(peer.figure) : Number.NaN];
  return [
    `${work} (${unit})`,
    spread(reins),
    named(peer),
    named(limit),
    peer ? (ours / theirs).toFixed(2) : '',
    target ? `${target.text}: ${target.isMet(ours, theirs) ? 'met' : '**missed**'}` : '',
  ];
}

export function describeRow(row: Row): string {
  const [work, ...figures] = cellsOf(row);
  return `${work}\n      ${figures.flatMap((cell, index) => (cell ? `${HEADINGS[index + 1]} ${cell}` : [])).join(' | ')}`;
}

function middle(figure: Figure): number {
  return typeof figure === 'number' ? figure : median(figure);
}

function spread(figure: Figure): string {
  if (typeof figure === 'number' || new Set(figure).size === 1) return format(middle(figure));
  return `${format(median(figure))} [${format(Math.min(...figure))}–${format(Math.max(...figure))}]`;
}

function format(value: number): string {
  return value.toLocaleString('en-US', value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
}
