import { saveError } from '../errors.ts';
import type { Session } from '../records/session.ts';
import type { Row } from '../records/table.ts';
import { objectAccess } from '../schema/access.ts';

/** The ProcessInstance that a record is waiting on. Its row also holds `ActorIds`, which is no field. */
export function pendingApproval({ store }: Session, id: string): Row | undefined {
  const instances = store.object('ProcessInstance');
  const target = instances?.fields.get('targetobjectid');
  return (
    instances &&
    target &&
    store
      .table(instances)
      .find(target, id)
      .find(({ Status }) => Status === 'Pending')
  );
}

export function isApprover({ user }: Session, instance: Row): boolean {
  return String(instance.ActorIds)
    .split(',')
    .some((id) => id === user.id || user.groupIds.has(id));
}

/** While it waits for approval, a record is for admins alone, and for its approver if the process says so. */
export function checkApprovalLock(session: Session, id: string): void {
  const instance = pendingApproval(session, id);
  const object = instance && session.store.objectOf(id);
  if (!instance || !object || objectAccess(session.user, object).modifyAll) return;
  const process = session.store.model.approvalProcesses.find((each) => each.id === instance.ProcessDefinitionId);
  if (process?.approverMayEdit && isApprover(session, instance)) return;
  throw saveError('ENTITY_IS_LOCKED', 'This record is locked. If you need to edit it, contact your admin.');
}
