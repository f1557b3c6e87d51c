/** Bulk API 2.0 ingest. A job runs within the request that closes its upload, so it is one entry in the ledger. */
import { z } from 'zod';
import { notFound, OrgError } from '../errors.ts';
import type { Org } from '../org.ts';
import { formatDateTime, parseId } from '../records/formats.ts';
import { keyField } from '../records/input.ts';
import { visibleObject } from '../records/session.ts';
import { type ApiRequest, jsonBody, objectInPath, ok, type Reply, type Route } from '../rest/route.ts';
import { processJob } from './ingest.ts';
import { type Job, type JobSettings, settingsSchema } from './job.ts';

const RESULT_FILES = ['successfulResults', 'failedResults', 'unprocessedrecords'] as const;

const jobsByOrg = new WeakMap<Org, Map<string, Job>>();

function jobsOf({ org }: ApiRequest): Map<string, Job> {
  const jobs = jobsByOrg.get(org) ?? new Map();
  jobsByOrg.set(org, jobs);
  return jobs;
}

function isVisible({ session: { user } }: ApiRequest, { info }: Job): boolean {
  return info.createdById === user.id || user.permissions.userPermissions.has('ModifyAllData');
}

function jobInPath(request: ApiRequest, id: string): Job {
  const job = jobsOf(request).get(parseId(id) ?? '');
  if (!job || !isVisible(request, job)) throw notFound();
  return job;
}

const invalidJob = (message: string): OrgError => new OrgError('INVALIDJOB', `InvalidJob : ${message}`);
const wrongState = (message: string): OrgError => new OrgError('INVALIDJOBSTATE', message);

function checkSettings({ session, org }: ApiRequest, settings: JobSettings): void {
  const { operation, externalIdFieldName, assignmentRuleId } = settings;
  const object = visibleObject(session, settings.object);
  if (!object) throw invalidJob(`Unable to find object: ${settings.object}`);
  if (operation === 'upsert' && !keyField(session, object, externalIdFieldName ?? '')) {
    throw invalidJob(
      `Field name provided, ${externalIdFieldName ?? ''} does not match an External ID for ${object.name}`,
    );
  }
  const rule = org.model.assignmentRules.find(({ id }) => id === parseId(assignmentRuleId ?? ''));
  if (assignmentRuleId && rule?.object !== object.name)
    throw invalidJob(`Invalid assignment rule id: ${assignmentRuleId}`);
  if (operation === 'hardDelete' && !session.user.permissions.userPermissions.has('BulkApiHardDelete')) {
    throw new OrgError('FEATURENOTENABLED', 'hardDelete operation requires special user profile permission');
  }
}

function create(request: ApiRequest): Reply {
  const { data: settings, error } = settingsSchema.safeParse(jsonBody(request));
  if (!settings) throw invalidJob(z.prettifyError(error));
  checkSettings(request, settings);
  const [id, now] = [request.org.store.newId('750'), formatDateTime(Date.now())];
  const job: Job = {
    info: {
      id,
      ...settings,
      state: 'Open',
      createdById: request.session.user.id,
      createdDate: now,
      systemModstamp: now,
      apiVersion: Number(request.version),
      concurrencyMode: 'Parallel',
      jobType: 'V2Ingest',
      contentUrl: `${request.path.slice(1)}/${id}/batches`,
      numberRecordsProcessed: 0,
      numberRecordsFailed: 0,
    },
  };
  jobsOf(request).set(id, job);
  return ok(job.info);
}

function upload(request: ApiRequest, id: string): Reply {
  const job = jobInPath(request, id);
  if (!/^text\/csv\b/i.test(request.headers['content-type'] ?? '')) {
    throw new OrgError('UNSUPPORTED_MEDIA_TYPE', 'Job data must be sent as text/csv', { status: 415 });
  }
  if (job.info.state !== 'Open') throw wrongState(`Job is not open for uploads: its state is ${job.info.state}`);
  if (job.unprocessedrecords) throw wrongState(`Found multiple contents for job: ${job.info.id}`);
  job.unprocessedrecords = request.body;
  return { status: 201 };
}

function changeState(request: ApiRequest, id: string): Reply {
  const job = jobInPath(request, id);
  const { state } = jsonBody(request);
  if (state !== 'UploadComplete' && state !== 'Aborted')
    throw wrongState('The state must be UploadComplete or Aborted');
  if (job.info.state !== 'Open') throw wrongState(`A job that is ${job.info.state} cannot become ${state}`);
  const object = objectInPath(request, job.info.object);
  Object.assign(job.info, { state, systemModstamp: formatDateTime(Date.now()) });
  const reply = ok({ ...job.info });
  // A job runs assignment rules only if it names one, and has no way to save past a duplicate alert.
  const headers = { 'sforce-auto-assign': job.info.assignmentRuleId ?? 'FALSE' };
  if (state === 'UploadComplete') processJob({ ...request.session, headers }, object, job);
  return reply;
}

function results(request: ApiRequest, id: string, name: string): Reply {
  const job = jobInPath(request, id);
  const file = RESULT_FILES.find((each) => each.toLowerCase() === name.toLowerCase());
  if (!file) throw notFound();
  if (job.info.state === 'Open') throw wrongState('Results are not available while the job is open');
  return { status: 200, body: job[file] ?? '', headers: { 'Content-Type': 'text/csv' } };
}

function remove(request: ApiRequest, id: string): Reply {
  const { info } = jobInPath(request, id);
  if (info.state === 'Open') throw wrongState('An open job cannot be deleted; abort it first');
  jobsOf(request).delete(info.id);
  return { status: 204 };
}

function list(request: ApiRequest): Reply {
  const records = [...jobsOf(request).values()].filter((job) => isVisible(request, job)).map(({ info }) => info);
  return ok({ done: true, records, nextRecordsUrl: null });
}

export const bulkRoutes: Route[] = [
  { method: 'POST', path: '/jobs/ingest', handle: create },
  { method: 'GET', path: '/jobs/ingest', handle: list },
  { method: 'GET', path: '/jobs/ingest/:id', handle: (request, id) => ok(jobInPath(request, id).info) },
  { method: 'PATCH', path: '/jobs/ingest/:id', handle: changeState },
  { method: 'DELETE', path: '/jobs/ingest/:id', handle: remove },
  { method: 'PUT', path: '/jobs/ingest/:id/batches', handle: upload },
  { method: 'GET', path: '/jobs/ingest/:id/:file', handle: results },
];
