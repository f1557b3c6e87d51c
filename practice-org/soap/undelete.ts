/** The one call of the SOAP API that REST has no match for. */
import { OrgError, saveError } from '../errors.ts';
import { undeleteRecord } from '../records/delete.ts';
import { parseId } from '../records/formats.ts';
import { type Session, visibleObject } from '../records/session.ts';
import type { Incoming, Reply, Route } from '../rest/route.ts';
import { isUndeletable } from '../schema/describe.ts';
import { BAD_SESSION, callerOf, envelope, fault, readEnvelope } from './envelope.ts';

const MAX_IDS = 200;

function undelete(request: Incoming): Reply {
  if (request.headers.soapaction === undefined) return fault('soapenv:Client', 'SOAPAction HTTP header missing');
  const body = readEnvelope(request).child('Body');
  if (!body.has('undelete')) return fault('soapenv:Client', 'The practice org takes only well-formed undelete calls');
  const user = callerOf(request);
  if (!user) return BAD_SESSION;
  const ids = body.child('undelete').texts('ids');
  if (ids.length > MAX_IDS)
    return fault(
      'sf:EXCEEDED_ID_LIMIT',
      `EXCEEDED_ID_LIMIT: cannot submit more than ${MAX_IDS} records into this call`,
    );
  request.org.apiRequests++;
  const session = { store: request.org.store, user };
  return envelope(200, { undeleteResponse: { result: ids.map((id) => restore(session, id)) } });
}

function restore(session: Session, given: string): object {
  try {
    const id = parseId(given);
    if (!id) throw saveError('MALFORMED_ID', `bad id ${given}`);
    const object = visibleObject(session, session.store.objectOf(id)?.name ?? '');
    if (!object || !isUndeletable(object)) throw saveError('UNDELETE_FAILED', 'Entity type is not undeletable');
    undeleteRecord(session, object, id);
    return { id, success: true };
  } catch (error) {
    if (!(error instanceof OrgError)) throw error;
    return {
      errors: { message: error.message, statusCode: error.errorCode },
      id: { '@_xsi:nil': 'true' },
      success: false,
    };
  }
}

/** The address may end in the org's id. */
export const soapRoutes: Route<Incoming>[] = ['/services/Soap/u/:version', '/services/Soap/u/:version/:org'].map(
  (path) => ({
    method: 'POST',
    path,
    handle: undelete,
    callerOf,
    whenExpired: BAD_SESSION,
  }),
);
