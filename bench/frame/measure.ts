import type { Bench } from './scenario.ts';

/** One unit of work. It checks its own result, and throws when that is wrong. */
export type Work = () => Promise<unknown>;

export interface Load {
  perSecond: number;
  medianMs: number;
  slowestMs: number;
  done: number;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (index: number): number => sorted[index] ?? Number.NaN;
  return (at(Math.floor((sorted.length - 1) / 2)) + at(Math.floor(sorted.length / 2))) / 2;
}

/** In milliseconds. */
export async function timed(work: Work): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Each caller starts its next unit as soon as its last is done, until `ms` have passed or `times` units are done. */
export async function load(work: Work, { callers = 1, ms = Infinity, times = Infinity }): Promise<Load> {
  const latencies: number[] = [];
  const started = performance.now();
  let begun = 0;
  const caller = async (): Promise<void> => {
    while (begun++ < times && performance.now() - started < ms) latencies.push(await timed(work));
  };
  await Promise.all(Array.from({ length: callers }, caller));
  return {
    perSecond: (latencies.length * 1000) / (performance.now() - started),
    medianMs: median(latencies),
    slowestMs: latencies.reduce((a, b) => Math.max(a, b), 0),
    done: latencies.length,
  };
}

/** Measures the contenders in turn, round after round, so that a slow spell of the machine falls on all alike. */
export async function alternate<Name extends string, Contender, Sample>(
  { rounds }: Pick<Bench, 'rounds'>,
  contenders: Record<Name, Contender>,
  measure: (contender: Contender) => Promise<Sample>,
): Promise<Record<Name, Sample[]>> {
  const entries = Object.entries<Contender>(contenders).map(([name, contender]) => ({
    name,
    contender,
    samples: [] as Sample[],
  }));
  for (let round = 0; round < rounds; round++) {
    for (const { contender, samples } of round % 2 ? entries.toReversed() : entries) {
      samples.push(await measure(contender));
    }
  }
  return Object.fromEntries(entries.map(({ name, samples }) => [name, samples])) as Record<Name, Sample[]>;
}

export function pluck<Key extends string>(samples: Record<Key, number>[], key: Key): number[] {
  return samples.map((sample) => sample[key]);
}

/** Runs each contender's work `times` times, in slices, so that none has gone cold again when the last is warm. */
export async function warmUp(contenders: Record<string, { work: Work }>, times: number): Promise<void> {
  await alternate({ rounds: 8 }, contenders, ({ work }) => load(work, { callers: 32, times: times / 8 }));
}
