import { notFound, OrgError } from '../errors.ts';
import type { Org } from '../org.ts';
import { type ApiRequest, ok, type Reply, type Route } from '../rest/route.ts';
import type { OrgUser } from '../schema/model.ts';
import { applyZip, type Outcome } from './apply.ts';

interface Job {
  id: string;
  checkOnly: boolean;
  status: 'Pending' | 'Succeeded' | 'Failed';
  outcomes: Outcome[];
  errorMessage?: string;
}

/** Long enough that a client has to ask again. */
const QUEUE_MS = 25;

export const NO_METADATA_ACCESS =
  'use of the Metadata API requires a user with the ModifyAllData or ModifyMetadata permissions';

const JOBS = new WeakMap<Org, Map<string, Job>>();

export function mayUseMetadata({ permissions: { userPermissions } }: OrgUser): boolean {
  return userPermissions.has('ModifyAllData') || userPermissions.has('ModifyMetadata');
}

function jobsOf({ org, session }: ApiRequest): Map<string, Job> {
  if (!mayUseMetadata(session.user)) throw new OrgError('INSUFFICIENT_ACCESS', NO_METADATA_ACCESS, { status: 403 });
  const jobs = JOBS.get(org) ?? new Map();
  JOBS.set(org, jobs);
  return jobs;
}

function start(request: ApiRequest): Reply {
  const { org } = request;
  const jobs = jobsOf(request);
  const parts = partsOf(request);
  const [json, zip] = [parts.get('json') ?? parts.get('entity_content'), parts.get('file')];
  if (!json || !zip) throw new OrgError('INVALID_MULTIPART_REQUEST', 'A deploy needs the parts "json" and "file"');
  const checkOnly = JSON.parse(json.toString()).deployOptions?.checkOnly === true;
  const job: Job = { id: org.store.newId('0Af'), checkOnly, status: 'Pending', outcomes: [] };
  jobs.set(job.id, job);
  setTimeout(run, QUEUE_MS, org, job, zip).unref();
  return { status: 201, body: present(job, false) };
}

function run(org: Org, job: Job, zip: Buffer): void {
  try {
    job.outcomes = applyZip(org, zip, job.checkOnly);
  } catch (error) {
    job.errorMessage = (error as Error).message;
  }
  job.status = job.errorMessage || job.outcomes.some(({ problem }) => problem) ? 'Failed' : 'Succeeded';
}

function status(request: ApiRequest, id: string): Reply {
  const job = jobsOf(request).get(id);
  if (!job) throw notFound();
  return ok(present(job, request.query.get('includeDetails') === 'true'));
}

function present({ id, checkOnly, status, outcomes, errorMessage }: Job, withDetails: boolean): object {
  const failures = outcomes.filter(({ problem }) => problem);
  const successes = outcomes.filter(({ problem }) => !problem);
  const details = {
    componentFailures: failures.map((each) => ({ ...each, problemType: 'Error', success: false })),
    componentSuccesses: successes.map((each) => ({ ...each, success: true })),
  };
  return {
    id,
    deployResult: {
      id,
      checkOnly,
      status,
      done: status !== 'Pending',
      success: status === 'Succeeded',
      errorMessage: errorMessage ?? null,
      rollbackOnError: true,
      numberComponentsTotal: outcomes.length,
      numberComponentsDeployed: successes.length,
      numberComponentErrors: failures.length,
      details: withDetails ? details : null,
    },
  };
}

/** The parts of a multipart body, by name. Handlers are synchronous, which rules out `Response.formData`. */
function partsOf({ headers, body }: ApiRequest): Map<string, Buffer> {
  const boundary = /boundary="?([^";]+)/.exec(headers['content-type'] ?? '')?.[1];
  const parts = new Map<string, Buffer>();
  for (const part of `\r\n${body.toString('latin1')}`.split(`\r\n--${boundary}`)) {
    const end = part.indexOf('\r\n\r\n');
    const name = /; ?name="([^"]+)"/.exec(part.slice(0, end))?.[1];
    if (name) parts.set(name, Buffer.from(part.slice(end + 4), 'latin1'));
  }
  return parts;
}

export const deployRoutes: Route[] = [
  { method: 'POST', path: '/metadata/deployRequest', handle: start },
  { method: 'GET', path: '/metadata/deployRequest/:id', handle: status },
];
