import { getHeapStatistics } from 'node:v8';
import { SECOND } from '../core/clock.ts';

const CHECK_MS = 15 * SECOND;
const IDLE_SHARE = 0.01;
const GROWTH_BYTES = 16 * 2 ** 20;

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
