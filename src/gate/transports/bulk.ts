import { setTimeout as sleep } from 'node:timers/promises';
import { HOUR, MINUTE, SECOND } from '../../core/clock.ts';
import type { Problem } from '../../core/errors.ts';
import { isObject } from '../../core/json.ts';
import type { RecordsStep, RowResult, StepOutcome } from '../../core/plan.ts';
import { OrgError, type WriteReply } from '../../salesforce/org.ts';
import { NEVER_STARTED, type SendContext, type Transport, UNREADABLE, type Unread } from './transport.ts';

const HEAD_START_MS = 2;
const FIRST_POLL_MS = 10;
const LONGEST_POLL_MS = 10 * SECOND;
const LONGEST_JOB_MS = 24 * HOUR;
const LONGEST_OUTAGE_MS = 10 * MINUTE;
const START_ATTEMPTS = 3;

interface Job {
  id: string;
  state: 'Open' | 'UploadComplete' | 'InProgress' | 'JobComplete' | 'Failed' | 'Aborted';
  numberRecordsProcessed?: number;
  numberRecordsFailed?: number;
  errorMessage?: string;
}

/**
 * One Bulk API 2.0 job for a step. Nothing is written until the job is closed, and its id is stored before that, so
 * after any failure the job itself tells what happened.
 */
export const bulkTransport: Transport<RecordsStep> = {
  async send(step, context) {
    const { toCsv } = await import('./bulk-rows.ts');
    const created = await context.send({ method: 'POST', path: '/jobs/ingest', body: jobSettings(step) });
    if (created.outcome !== 'answered') return notSent(created.problem);
    const id = isObject(created.body) ? created.body.id : undefined;
    if (typeof id !== 'string') return notSent(UNREADABLE.problem);
    await context.saveCheckpoint(id);
    const headers = { 'content-type': 'text/csv' };
    const uploaded = await context.send({ method: 'PUT', path: `${pathOf(id)}/batches`, headers, body: toCsv(step) });
    const problem = uploaded.outcome === 'answered' ? await run(context, id) : uploaded.problem;
    if (!problem) return outcomeOf(step, context, await ended(context, id));
    await setState(context, id, 'Aborted');
    return notSent(problem);
  },

  async resume(step, context, id) {
    if (typeof id !== 'string') return NEVER_STARTED;
    const { state } = await read<Job>(context, pathOf(id));
    if (state === 'Open') {
      // Its upload may be incomplete, and its rows were rechecked long ago. Once aborted, nobody can start it.
      const aborted = await setState(context, id, 'Aborted');
      if (aborted.outcome !== 'answered') return { state: 'unknown', problem: aborted.problem };
    }
    const job = await ended(context, id);
    return state === 'Open' && !job.numberRecordsProcessed ? NEVER_STARTED : outcomeOf(step, context, job);
  },
};

function jobSettings({ object, operation, assignmentRuleId }: RecordsStep): object {
  const action = operation === 'create' ? 'insert' : operation;
  return { object, operation: action, contentType: 'CSV', lineEnding: 'LF', assignmentRuleId };
}

function pathOf(id: string): string {
  return `/jobs/ingest/${encodeURIComponent(id)}`;
}

/** A job that was never closed has written nothing, even when the reply about it was lost. */
function notSent({ code, layer, message }: Problem): StepOutcome {
  return { state: 'not-sent', problem: { code, layer, message, next: 'Import the rows that were not sent again.' } };
}

function setState({ send }: SendContext, id: string, state: Job['state']): Promise<WriteReply> {
  return send({ method: 'PATCH', path: pathOf(id), body: { state } });
}

async function run(context: SendContext, id: string): Promise<Problem | undefined> {
  // The pause lets the request leave before other work takes the processor.
  const [problem] = await Promise.all([start(context, id), sleep(HEAD_START_MS).then(context.meanwhile)]);
  return problem;
}

/** Closes the job, or returns why it is certain not to run. Closing it twice cannot run it twice. */
async function start(context: SendContext, id: string): Promise<Problem | undefined> {
  let inDoubt = false;
  for (let attempt = 1; ; attempt++) {
    const reply = await setState(context, id, 'UploadComplete');
    if (reply.outcome === 'answered') return undefined;
    inDoubt ||= reply.outcome === 'unknown';
    if (!inDoubt) return reply.problem;
    if ((await read<Job>(context, pathOf(id))).state !== 'Open') return undefined;
    if (attempt < START_ATTEMPTS) continue;
    // A request may still be on its way, so only the job's own results can say that nothing ran.
    const aborted = await setState(context, id, 'Aborted');
    if (aborted.outcome === 'answered') return undefined;
    throw new OrgError(0, aborted.problem.code, aborted.problem.message);
  }
}

/** Pauses grow with the wait, so that a quick job is seen quickly and a slow one costs few requests. */
async function ended(context: SendContext, id: string): Promise<Job> {
  const started = performance.now();
  for (let waited = 0; waited < LONGEST_JOB_MS; waited = performance.now() - started) {
    await sleep(Math.min(Math.max(FIRST_POLL_MS, waited / 4), LONGEST_POLL_MS));
    const job = await read<Job>(context, pathOf(id));
    if (['JobComplete', 'Failed', 'Aborted'].includes(job.state)) return job;
  }
  throw new OrgError(0, 'bulk_job_unfinished', `The Bulk API job ${id} has not ended after 24 hours.`);
}

/** The job runs on whether or not the org can be reached, so an outage is waited out. */
async function read<T>({ org }: SendContext, path: string): Promise<T> {
  const deadline = performance.now() + LONGEST_OUTAGE_MS;
  for (let pause = SECOND; ; pause = Math.min(2 * pause, LONGEST_POLL_MS)) {
    try {
      return await org.get<T>(path);
    } catch (error) {
      const passing = error instanceof OrgError && (error.status === 0 || error.status >= 500);
      if (!passing || performance.now() > deadline) throw error;
    }
    await sleep(pause);
  }
}

async function outcomeOf(step: RecordsStep, context: SendContext, job: Job): Promise<Unread> {
  const { id, state, numberRecordsProcessed: processed, numberRecordsFailed: failed } = job;
  const clean = state === 'JobComplete' && failed === 0 && processed === step.rows.length;
  if (clean && step.operation !== 'create')
    return () => ({ state: 'done', rows: step.rows.map(() => ({ outcome: 'succeeded' })) });
  const { matchResults } = await import('./bulk-rows.ts');
  const [successes, failures] = await Promise.all([
    read<string>(context, `${pathOf(id)}/successfulResults/`),
    clean ? '' : read<string>(context, `${pathOf(id)}/failedResults/`),
  ]);
  return () => accountFor(job, matchResults(step, successes, failures));
}

function accountFor({ id, state, errorMessage }: Job, results: (RowResult | undefined)[] | undefined): StepOutcome {
  if (!results || (state === 'JobComplete' && results.includes(undefined))) {
    const message = `The results of the Bulk API job ${id} do not match the rows that were sent.`;
    return { state: 'unknown', problem: { ...UNREADABLE.problem, message } };
  }
  const message = `The Bulk API job ${id} ended as ${state} before this row. ${errorMessage ?? ''}`.trim();
  const problem: Problem = { code: 'bulk_job_ended', layer: 'salesforce', message };
  return { state: 'done', rows: results.map((result) => result ?? { outcome: 'failed', problem }) };
}
