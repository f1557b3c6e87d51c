import { type ChildProcessWithoutNullStreams, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { type Load, load, type Work } from '../frame/measure.ts';
import type { Bench } from '../frame/scenario.ts';

export type Env = Record<string, string>;

/** Programs get this and nothing else of the environment, so none can find a real org, model or collector. */
const QUIET: Env = {
  PATH: process.env.PATH ?? '',
  DO_NOT_TRACK: '1',
  LANGSMITH_TRACING: 'false',
  OPENAI_AGENTS_DISABLE_TRACING: '1',
  SF_AUTOUPDATE_DISABLE: 'true',
  SF_DISABLE_DNS_CHECK: 'true',
  SF_DISABLE_TELEMETRY: 'true',
  SF_SKIP_NEW_VERSION_CHECK: 'true',
};
const MS_PER_TICK = 10;
const STDERR_KEPT = 4000;

/** A path from the root of the repository. */
export function inRepository(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

/** A child process that ends with its scenario. Its CPU time and memory come from Linux's /proc. */
export class Program {
  readonly child: ChildProcessWithoutNullStreams;
  readonly #exited: Promise<unknown[]>;
  #stderr = '';

  constructor(bench: Bench, [command = '', ...args]: string[], { env, ...options }: SpawnOptions = {}) {
    const cwd = bench.folder();
    this.child = spawn(command, args, { cwd, ...options, env: { ...QUIET, HOME: cwd, ...env }, stdio: 'pipe' });
    this.child.stderr.on('data', (chunk) => {
      this.#stderr = (this.#stderr + chunk).slice(-STDERR_KEPT);
    });
    this.#exited = once(this.child, 'close').catch((error) => [error.message]);
    bench.defer(() => this.stop());
  }

  /** Runs on the same Node as the benchmark. */
  static node(bench: Bench, args: string[], env: Env = {}): Program {
    return new Program(bench, [process.execPath, ...args], { env });
  }

  /** Rejects, with what the program last wrote, when it ends. */
  async failure(): Promise<never> {
    const [code] = await this.#exited;
    throw new Error(`${this.child.spawnargs.join(' ')} ended with ${code}:\n${this.#stderr}`);
  }

  /** The line of JSON with which a server says that it is listening. */
  async ready<T = { url: string }>(): Promise<T> {
    const [line] = await Promise.race([once(createInterface(this.child.stdout), 'line'), this.failure()]);
    return JSON.parse(line);
  }

  /** All that it prints, once it has ended well. */
  async output(): Promise<string> {
    const [printed, [code]] = await Promise.all([text(this.child.stdout), this.#exited]);
    if (code === 0) return printed;
    this.#stderr += printed.slice(0, STDERR_KEPT);
    return this.failure();
  }

  /** Of all its threads, in the program and in the kernel. */
  cpuMs(): number {
    const [user, system] = (this.#read('stat').split(') ')[1] ?? '').split(' ').slice(11, 13);
    return (Number(user) + Number(system)) * MS_PER_TICK;
  }

  /** Resident memory: now, or the most so far. */
  mebibytes(when: 'now' | 'peak' = 'now'): number {
    return Number(this.#read('status').match(when === 'now' ? /VmRSS:\s*(\d+)/ : /VmHWM:\s*(\d+)/)?.[1]) / 1024;
  }

  /** `load`, with the CPU time that this program spent on each unit. */
  async under(work: Work, shape: Parameters<typeof load>[1]): Promise<Load & { cpuMs: number }> {
    const before = this.cpuMs();
    const result = await load(work, shape);
    return { ...result, cpuMs: (this.cpuMs() - before) / result.done };
  }

  async stop(): Promise<void> {
    this.child.kill('SIGINT');
    const impatience = setTimeout(() => this.child.kill('SIGKILL'), 5000);
    await this.#exited;
    clearTimeout(impatience);
  }

  #read(file: string): string {
    return readFileSync(`/proc/${this.child.pid}/${file}`, 'utf8');
  }
}
