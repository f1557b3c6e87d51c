import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, onTestFinished, test, vi } from 'vitest';
import { reinsProcess, spawnReins } from '../support/cli.ts';
import { csvOf, importTools } from '../support/imports.ts';
import { startWorkspace } from '../support/workspace.ts';

const ROWS = 50_000;
/** The writes of a job are its creation, its upload and its start. */
const WRITES_PER_JOB = 3;

test(`kill -9 at each stage of a job leaves each of ${ROWS} rows created exactly once`, async () => {
  // An insert without a key, because then nothing but Reins stands between a resend and a duplicate.
  const space = await startWorkspace(
    importTools({ people: { object: 'Contact', operation: 'insert', columns: { Name: 'LastName', Title: 'Title' } } }),
  );
  onTestFinished(() => space.close());
  const env = space.env('admin');
  const path = join(space.folder, 'people.csv');
  writeFileSync(
    path,
    csvOf('Name,Title', ROWS, (number) => `Person ${number},Imported`),
  );
  const { id } = (await reinsProcess(['call', 'test', 'people', '--file', path, '--json'], env)).json;

  const stored = async () =>
    (await space.admin.reader().query("SELECT COUNT() FROM Contact WHERE Title = 'Imported'")).totalSize;
  const jobs = async () => (await space.admin.reader().get('/jobs/ingest')).records;

  async function killAfterWrite(skip, hasHappened) {
    space.org.fault({ kind: 'stall', on: 'write', when: 'after-commit', skip });
    const child = spawnReins(['approve', id, '--json'], env);
    await vi.waitUntil(hasHappened, { timeout: 90_000, interval: 250 });
    child.kill('SIGKILL');
    await once(child, 'close');
  }

  // The second job has run, and Reins never hears of it.
  await killAfterWrite(2 * WRITES_PER_JOB - 1, async () => (await stored()) === 20_000);
  // The third has its rows, but was not started.
  const uploads = () => space.org.requests().filter(({ method }) => method === 'PUT').length;
  await killAfterWrite(1, () => uploads() === 3);
  // That one is aborted, and its successor is created but has no rows yet.
  await killAfterWrite(1, async () => (await jobs()).length === 4);

  expect((await reinsProcess(['approve', id, '--json'], env)).json.status).toBe('succeeded');
  expect(await stored()).toBe(ROWS);
  const { stdout } = await reinsProcess(['calls', id, '--download', 'report'], env);
  const report = Papa.parse(stdout, { header: true, skipEmptyLines: true }).data;
  expect(report.filter(({ Result }) => Result === 'created')).toHaveLength(ROWS);
  expect(new Set(report.map(({ Id }) => Id)).size).toBe(ROWS);
  const last = report.at(-1);
  expect(await space.query(`SELECT LastName FROM Contact WHERE Id = '${last.Id}'`)).toMatchObject([
    { LastName: `Person ${last.Line - 2}` },
  ]);
  expect((await reinsProcess(['audit', 'verify'], env)).code).toBe(0);
});
