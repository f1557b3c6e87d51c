/** Few distinct values each, since they also label a metric. Never an id, an argument or anything from a record. */
export type Labels = Record<string, string | number | undefined>;

export interface Operation<T> {
  /** Such as `reins.call`. Its durations are the metric `reins.call.duration`. */
  name: string;
  labels?: Labels;
  /** What is known only afterwards. `id` goes on the span alone. */
  outcome?(result: T): Labels;
  /** The `traceparent` header of the request that asked for it. */
  parent?: string | undefined;
}

export type Observer = <T>(operation: Operation<T>, work: () => Promise<T>) => Promise<T>;

let observer: Observer | undefined;

export function setObserver(next: Observer | undefined): void {
  observer = next;
}

/** Runs `work` as a span, and times it. Until telemetry is configured, this only runs it. */
export function observed<T>(operation: Operation<T>, work: () => Promise<T>): Promise<T> {
  return observer ? observer(operation, work) : work();
}
