import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { SECOND } from '../core/clock.ts';

const CHECK_MS = 15 * SECOND;
const IDLE_SHARE = 0.01;
const GROWTH_BYTES = 16 * 2 ** 20;
const LARGE_HEAP_BYTES = 48 * 2 ** 20;
const LARGE_CHECK_MS = 100;

/**
 * Under load V8 lets the heap grow to four times what is in use before it collects. That is too much for a large heap,
 * while holding a small one back as well would cost a fifth of a read's CPU time. 0 is V8's own choice.
 */
export function slowGrowthOfLargeHeap(): void {
  let wasLarge = false;
  setInterval(() => {
    const isLarge = getHeapStatistics().used_heap_size > LARGE_HEAP_BYTES;
    if (isLarge !== wasLarge) setFlagsFromString(`--heap-growing-percent=${isLarge ? 30 : 0}`);
    wasLarge = isLarge;
  }, LARGE_CHECK_MS).unref();
}

/**
 * V8 grows its heap under load, and keeps the room for minutes after. A server that has gone quiet hands it back, in
 * one collection that nobody is waiting on. That drops compiled code too, so a short pause is not enough.
 */
export function releaseMemoryWhenIdle(): void {
  let lastCheck = performance.eventLoopUtilization();
  let settledSize = heapSize();
  setInterval(async () => {
    const { utilization } = performance.eventLoopUtilization(lastCheck);
    lastCheck = performance.eventLoopUtilization();
    if (utilization > IDLE_SHARE || heapSize() < settledSize + GROWTH_BYTES) return;
    await collectGarbage().catch(() => {});
    settledSize = heapSize();
  }, CHECK_MS).unref();
}

function heapSize(): number {
  return getHeapStatistics().total_physical_size;
}

/** The session is in this process alone: it opens no port. Some builds of Node have no inspector. */
async function collectGarbage(): Promise<void> {
  const session = new (await import('node:inspector/promises')).Session();
  session.connect();
  try {
    await session.post('HeapProfiler.collectGarbage');
  } finally {
    // The inspector may still be delivering the reply.
    setImmediate(() => session.disconnect());
  }
}
