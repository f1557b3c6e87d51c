import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Bench } from '../frame/scenario.ts';
import { Program } from './program.ts';

/** An empty PostgreSQL from the PATH, with its durable defaults. */
export class Postgres {
  readonly url: string;
  readonly #launch: () => Promise<Program>;
  #server: Program;

  private constructor(url: string, launch: () => Promise<Program>, server: Program) {
    this.url = url;
    this.#launch = launch;
    this.#server = server;
  }

  static async start(bench: Bench): Promise<Postgres> {
    const data = bench.folder();
    // PostgreSQL refuses to run as root.
    const user = process.getuid?.() === 0 ? { uid: idOfNobody('-u'), gid: idOfNobody('-g') } : undefined;
    if (user) chownSync(data, user.uid, user.gid);
    const run = (...command: string[]): Program => new Program(bench, command, { ...user, cwd: data });
    await run('initdb', '--pgdata', data, '--username', 'bench', '--auth', 'trust', '-E', 'UTF8', '--no-sync').output();
    const port = String(await freePort());
    const accepts = (): Promise<unknown> => run('pg_isready', '-h', '127.0.0.1', '-p', port, '-U', 'bench').output();
    const launch = async (): Promise<Program> => {
      const server = run('postgres', '-D', data, '-h', '127.0.0.1', '-p', port, '-k', data);
      while (!(await Promise.race([accepts().catch(() => false), server.failure()]))) await sleep(50);
      return server;
    };
    return new Postgres(`postgres://bench@127.0.0.1:${port}/postgres`, launch, await launch());
  }

  /** Ends it with no checkpoint, so that it has to recover from its log when it starts again after `ms`. */
  async crash(ms: number): Promise<void> {
    this.#server.child.kill('SIGQUIT');
    await once(this.#server.child, 'close');
    await sleep(ms);
    this.#server = await this.#launch();
  }
}

export async function startPostgres(bench: Bench): Promise<string> {
  return (await Postgres.start(bench)).url;
}

function idOfNobody(flag: string): number {
  return Number(execFileSync('id', [flag, 'nobody']));
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}
