import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { here, runChecker } from './run-checker.js';

const REVISIONS = ['2026-07-28', '2025-11-25'];

/**
 * Runs all that the suite has for `role`, in each revision. The suite itself fails on an entry of expected-failures.yaml
 * that now passes; an entry that it never ran fails here.
 */
export async function* runSuite(role, args) {
  const groups = parse(readFileSync(here('expected-failures.yaml'), 'utf8'))[role];
  const folder = mkdtempSync(join(tmpdir(), 'reins-conformance-'));
  const baseline = join(folder, 'baseline.yaml');
  try {
    for (const revision of REVISIONS) {
      const expected = groups.flatMap((group) => [...(group.both ?? []), ...(group[revision] ?? [])]);
      writeFileSync(baseline, stringify({ [role]: expected }));
      const scope = ['--suite', 'all', '--spec-version', revision, '--expected-failures', baseline];
      const run = await runChecker('conformance', [role, ...args, ...scope]);
      const summary = run.stdout.slice(run.stdout.lastIndexOf('SUMMARY'));
      const neverRun = expected.filter((entry) => !summary.includes(` ${entry.split(':')[0]}:`));
      const ran = [...summary.matchAll(/^[✓✗] (\S+): \d+ passed/gm)].map(([, name]) => name);
      const excused = ran.filter((name) => expected.some((entry) => entry.split(':')[0] === name));
      yield {
        title: `as a ${role}, ${revision}: ${ran.length} scenarios, of which ${excused.length} are excused in whole or in part`,
        code: run.code || neverRun.length,
        stdout: run.stdout,
        stderr: run.stderr + neverRun.map((entry) => `\nExpected to fail, but never run: ${entry}`).join(''),
      };
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
