import { z } from 'zod';
import { notFound, OrgError } from '../errors.ts';
import { modifiedStamp } from '../records/fill.ts';
import { formatDateTime, parseId } from '../records/formats.ts';
import { formulaScope } from '../records/read.ts';
import { checkLock } from '../records/save.ts';
import type { Session } from '../records/session.ts';
import { locateReadable } from '../records/sharing.ts';
import type { Row } from '../records/table.ts';
import { type ApiRequest, badJson, jsonBody, ok, type Reply, type Route } from '../rest/route.ts';
import { toLongId } from '../schema/ids.ts';
import { isApprover, pendingApproval } from './locks.ts';

const requestSchema = z.object({
  actionType: z.enum(['Submit', 'Approve', 'Reject', 'Removed']),
  contextId: z.string(),
  comments: z.string().nullish(),
  contextActorId: z.string().nullish(),
  nextApproverIds: z.array(z.string()).nullish(),
  processDefinitionNameOrId: z.string().nullish(),
  skipEntryCriteria: z.union([z.boolean(), z.stringbool()]).nullish(),
});
const bodySchema = z.object({ requests: z.array(requestSchema).min(1) });

type ApprovalRequest = z.infer<typeof requestSchema>;

const OUTCOMES: Record<string, string> = { Approve: 'Approved', Reject: 'Rejected', Removed: 'Removed' };

/** An instance has one work item, so the two ids differ only in their prefix. */
const withPrefix = (prefix: string, id: string): string => toLongId(prefix + id.slice(3));

const refused = (): OrgError =>
  new OrgError('INSUFFICIENT_ACCESS_OR_READONLY', 'insufficient access rights on object id');

function submit(session: Session, request: ApprovalRequest): Row {
  const { store, user } = session;
  const record = locateReadable(session, parseId(request.contextId));
  if (!record)
    throw new OrgError(
      'INSUFFICIENT_ACCESS_ON_CROSS_REFERENCE_ENTITY',
      'insufficient access rights on cross-reference id',
    );
  const { object, row } = record;
  if (pendingApproval(session, row.Id)) {
    throw new OrgError(
      'ALREADY_IN_PROCESS',
      'This record is currently in an approval process. A record can be in only one approval process at a time.',
    );
  }
  checkLock(session, row.Id);
  const submitter = Object.values(store.model.users).find(
    ({ id }) => id === parseId(request.contextActorId ?? user.id),
  );
  if (!submitter) throw new OrgError('INVALID_CROSS_REFERENCE_KEY', 'invalid cross reference id');

  const scope = formulaScope(session, object, row);
  const named = request.processDefinitionNameOrId;
  const process = store.model.approvalProcesses
    .filter(
      (each) => each.object === object.name && (!named || each.developerName === named || each.id === parseId(named)),
    )
    .filter((each) => submitter.permissions.userPermissions.has('ModifyAllData') || each.maySubmit(submitter, scope))
    .find((each) => (named && request.skipEntryCriteria) || each.accepts(scope));
  if (!process) throw new OrgError('NO_APPLICABLE_PROCESS', 'No applicable approval process was found.');

  const chosen = (request.nextApproverIds ?? []).flatMap((id) => store.locate(parseId(id))?.row.Id ?? []);
  const actorIds = process.approverIds.length > 0 ? process.approverIds : chosen;
  if (actorIds.length === 0) throw new OrgError('REQUIRED_FIELD_MISSING', 'missing required field: [nextApproverIds]');
  return {
    Id: store.newId('04g'),
    ProcessDefinitionId: process.id,
    TargetObjectId: row.Id,
    Status: 'Pending',
    SubmittedById: submitter.id,
    ActorIds: actorIds.join(','),
    CreatedById: user.id,
    CreatedDate: formatDateTime(Date.now()),
  };
}

function decide(session: Session, { actionType, contextId }: ApprovalRequest): Row {
  const instance = contextId.startsWith('04i') ? session.store.locate(withPrefix('04g', contextId))?.row : undefined;
  if (instance?.Status !== 'Pending') throw new OrgError('INVALID_CROSS_REFERENCE_KEY', 'invalid cross reference id');
  const isEntitled =
    actionType === 'Removed' ? instance.SubmittedById === session.user.id : isApprover(session, instance);
  if (!isEntitled && !session.user.permissions.userPermissions.has('ModifyAllData')) throw refused();
  return { ...instance, Status: OUTCOMES[actionType] ?? null, CompletedDate: formatDateTime(Date.now()) };
}

function handleRequests(request: ApiRequest): Reply {
  const { session } = request;
  const { data, error } = bodySchema.safeParse(jsonBody(request));
  const instances = session.store.object('ProcessInstance');
  if (!data) throw badJson(z.prettifyError(error));
  if (!instances) throw notFound();
  const results = data.requests.map((each) => {
    const isNew = each.actionType === 'Submit';
    const row = isNew ? submit(session, each) : decide(session, each);
    const values = {
      TargetObjectId: row.TargetObjectId ?? null,
      Status: row.Status ?? null,
      Comments: each.comments ?? null,
    };
    session.store.put(instances, { ...row, ...modifiedStamp(session.user.id, formatDateTime(Date.now())) });
    session.store.log({ operation: isNew ? 'create' : 'update', object: instances.name, id: row.Id, values });
    return {
      actorIds: isNew ? String(row.ActorIds).split(',') : null,
      entityId: row.TargetObjectId,
      errors: null,
      instanceId: row.Id,
      instanceStatus: row.Status,
      newWorkitemIds: isNew ? [withPrefix('04i', row.Id)] : [],
      success: true,
    };
  });
  return ok(results);
}

function listProcesses({ org }: ApiRequest): Reply {
  const approvals: Record<string, object[]> = {};
  for (const { id, object } of org.model.approvalProcesses) {
    const { Name: name, Description: description } = org.store.locate(id)?.row ?? { Name: null, Description: null };
    const earlier = approvals[object] ?? [];
    approvals[object] = [...earlier, { description, id, name, object, sortOrder: earlier.length + 1 }];
  }
  return ok({ approvals });
}

export const approvalRoutes: Route[] = [
  { method: 'GET', path: '/process/approvals', handle: listProcesses },
  { method: 'POST', path: '/process/approvals', handle: handleRequests },
];
