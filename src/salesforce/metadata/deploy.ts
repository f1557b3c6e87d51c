import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { strToU8, zipSync } from 'fflate';
import { MINUTE, SECOND } from '../../core/clock.ts';
import { ReinsError } from '../../core/errors.ts';
import { type OrgConnection, OrgError, type OrgReader } from '../org.ts';
import { type Component, packageFiles } from './package.ts';
import { listOf } from './xml.ts';

/** A deploy is all or nothing. It failed if it has failures; one without a name is about the whole of it. */
export interface DeployResult {
  failures: { name?: string | undefined; reason: string }[];
}

interface DeployReply {
  deployResult: {
    done: boolean;
    success: boolean;
    status: string;
    errorMessage?: string | null;
    details?: { componentFailures?: { fullName?: string; problem: string; problemType: string }[] } | null;
  };
}

const PERMISSIONS = 'SELECT PermissionsModifyMetadata, PermissionsModifyAllData FROM UserPermissionAccess';
const LONGEST_WAIT_MS = 30 * MINUTE;

export async function requireDeployPermission(org: OrgReader): Promise<void> {
  const [held] = (await org.query(PERMISSIONS)).records;
  if (held?.PermissionsModifyMetadata === true || held?.PermissionsModifyAllData === true) return;
  throw new ReinsError(
    'salesforce',
    'deploy_not_permitted',
    `${(await org.user()).username} may not deploy to this org.`,
    'Deploying takes the permission "Modify Metadata Through Metadata API Functions", or "Modify All Data".',
  );
}

/** Queues a deploy, and gives its id. `testLevel` is left out: production refuses `NoTestRun`, and no Apex is sent. */
export async function startDeploy(
  connection: OrgConnection,
  components: Component[],
  checkOnly = false,
): Promise<string> {
  const files = Object.entries(packageFiles(components)).map(([path, text]) => [path, strToU8(text)]);
  const deployOptions = { checkOnly, rollbackOnError: true, singlePackage: true };
  const boundary = randomUUID();
  const head = (names: string, type: string): Buffer =>
    Buffer.from(`--${boundary}\r\nContent-Disposition: form-data; ${names}\r\nContent-Type: ${type}\r\n\r\n`);
  const reply = await connection.send({
    method: 'POST',
    path: '/metadata/deployRequest',
    headers: { 'content-type': `multipart/form-data; boundary=${boundary}` },
    body: Buffer.concat([
      head('name="json"', 'application/json'),
      Buffer.from(`${JSON.stringify({ deployOptions })}\r\n`),
      head('name="file"; filename="deploy.zip"', 'application/zip'),
      zipSync(Object.fromEntries(files)),
      Buffer.from(`\r\n--${boundary}--\r\n`),
    ]),
  });
  if (reply.outcome === 'answered') return String((reply.body as { id: string }).id);
  if (reply.outcome === 'rejected') throw ReinsError.from(reply.problem);
  throw new OrgError(
    0,
    reply.problem.code,
    reply.problem.message,
    'Deploy again: sending the same twice does no harm.',
  );
}

/** Nothing while the deploy waits or runs. */
export async function deployResult(org: OrgReader, id: string): Promise<DeployResult | undefined> {
  const path = `/metadata/deployRequest/${encodeURIComponent(id)}?includeDetails=true`;
  const { done, success, status, errorMessage, details } = (await org.get<DeployReply>(path)).deployResult;
  if (!done) return undefined;
  if (success) return { failures: [] };
  const failures = listOf(details?.componentFailures)
    .filter(({ problemType }) => problemType !== 'Warning')
    .map(({ fullName, problem }) => ({ name: fullName, reason: problem }));
  return { failures: failures.length > 0 ? failures : [{ reason: errorMessage || `The deploy ended as ${status}.` }] };
}

export function deployFailed({ failures }: DeployResult): ReinsError {
  const reasons = failures.slice(0, 5).map(({ name, reason }) => (name ? `${name}: ${reason}` : reason));
  return new ReinsError('salesforce', 'deploy_failed', reasons.join('; '), 'Correct what it names, and deploy again.');
}

/** Deploys and waits. It throws Salesforce's reasons if the deploy fails. */
export async function deployNow(connection: OrgConnection, components: Component[], checkOnly = false): Promise<void> {
  const id = await startDeploy(connection, components, checkOnly);
  const result = await poll(() => deployResult(connection.reader(), id));
  if (result.failures.length > 0) throw deployFailed(result);
}

/** Asks at growing intervals until there is an answer. */
export async function poll<T>(ask: () => Promise<T | undefined>): Promise<T> {
  const deadline = performance.now() + LONGEST_WAIT_MS;
  for (let pause = 30; performance.now() < deadline; pause = Math.min(pause * 2, 3 * SECOND)) {
    const answer = await ask();
    if (answer !== undefined) return answer;
    await sleep(pause);
  }
  const next = 'It runs one deploy at a time. Look under Deployment Status in Setup, then run this again.';
  throw new ReinsError('salesforce', 'deploy_pending', 'Salesforce has not finished after 30 minutes.', next);
}
