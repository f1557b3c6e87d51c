import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inRepository } from '../../bench/stage/program.ts';
import type { Invariant } from './invariants.ts';

interface Guard {
  /** The one that must then fail. */
  invariant: Invariant;
  patches: [built: string, broken: string][];
}

/** Each is a way to break Reins on purpose, by changing a copy of the build. */
export const GUARDS: Record<string, Guard> = {
  digest: {
    invariant: 'approved',
    patches: [['digest === void 0 || digest === plan.digest', 'true']],
  },
  resend: {
    invariant: 'once',
    patches: [
      [
        'reply = await this.authorized(toHttp(write), performance.now() + this.timing.writeMs, observe);',
        'do $& while (reply.status === 0 || reply.status >= 500);',
      ],
    ],
  },
  stop: {
    invariant: 'stopped',
    patches: [['targets[scope] === target', 'false']],
  },
  doubt: {
    invariant: 'landed',
    patches: [['outcome: "unknown",', 'outcome: "rejected", status: 0, body: null,']],
  },
  proof: {
    invariant: 'succeeded',
    patches: [['state === "sending" ? "unknown" : "notSent"', 'state === "sending" ? "succeeded" : "notSent"']],
  },
  claim: {
    invariant: 'unharmed',
    patches: [['numUpdatedRows !== 1n', '$& || Math.random() < 0.2']],
  },
  recovery: {
    invariant: 'finished',
    patches: [['lease !== void 0 && lease.until <= now', 'false']],
  },
  durability: {
    invariant: 'acknowledged',
    patches: [
      ['.exec("commit")', '.exec(Math.random() < 0.02 ? "rollback" : "commit")'],
      ["'on', true) where current_setting('synchronous_commit') = 'off'", "'off', true)"],
    ],
  },
  process: {
    invariant: 'alive',
    patches: [['if (status >= 500) return unknown(', 'if (status >= 500) process.exit(1); $&']],
  },
  chain: {
    invariant: 'chain',
    patches: [['chainHash(head.hash, entry)', 'chainHash(head.seq % 100 ? head.hash : "", entry)']],
  },
};

/** Copies the build into `folder`, and gives the path of its command. */
export function copyBuild(folder: string, guard?: Guard): string {
  const dist = join(folder, 'dist');
  cpSync(inRepository('dist'), dist, { recursive: true, filter: (path) => !path.endsWith('.cache') });
  cpSync(inRepository('package.json'), join(folder, 'package.json'));
  symlinkSync(inRepository('node_modules'), join(folder, 'node_modules'));
  const files = readdirSync(dist).flatMap((name) => (name.endsWith('.js') ? join(dist, name) : []));
  for (const [built, broken] of guard?.patches ?? []) {
    const holders = files.filter((file) => readFileSync(file, 'utf8').includes(built));
    assert.ok(holders.length > 0, `The build no longer has: ${built}\nUpdate test/faults/guards.ts.`);
    for (const file of holders) writeFileSync(file, readFileSync(file, 'utf8').replaceAll(built, broken));
  }
  return join(dist, 'cli.js');
}
