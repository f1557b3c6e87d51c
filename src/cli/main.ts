#!/usr/bin/env node
import module from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { releaseMemoryWhenIdle, slowGrowthOfLargeHeap } from './memory.ts';

// The HTTP client's parser is WebAssembly. Optimizing it costs Node 20 much memory, for little speed.
setFlagsFromString('--liftoff-only');
// From Node 22 on, this keeps compiled code between runs. It covers only what is imported after it. The cache
// lies beside the code, because others could write to the default place in the shared temporary folder.
(module as { enableCompileCache?(folder: string): unknown }).enableCompileCache?.(`${import.meta.dirname}/.cache`);
const { runCli } = await import('./run.ts');
slowGrowthOfLargeHeap();
releaseMemoryWhenIdle();

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** A second signal finds no listener, and so ends the process at once. */
function interrupted(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      for (const signal of SIGNALS) process.off(signal, stop);
      resolve();
    };
    for (const signal of SIGNALS) process.on(signal, stop);
  });
}

// A reader that leaves early, as `head` does, must not cut short a send that is under way.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

const { env, stdin, stdout, stderr } = process;
process.exitCode = await runCli(process.argv.slice(2), { env, stdin, stdout, stderr, interrupted });
