/** The one call of the SOAP API that REST has no match for. */
import { XMLBuilder } from 'fast-xml-parser';
import { OrgError, saveError } from '../errors.ts';
import { parseXml, Xml } from '../project/xml.ts';
import { undeleteRecord } from '../records/delete.ts';
import { parseId } from '../records/formats.ts';
import { type Session, visibleObject } from '../records/session.ts';
import type { Incoming, Reply, Route } from '../rest/route.ts';
import { isUndeletable } from '../schema/describe.ts';
import type { OrgUser } from '../schema/model.ts';

const MAX_IDS = 200;
const NAMESPACES = {
  '@_xmlns:soapenv': 'http://schemas.xmlsoap.org/soap/envelope/',
  '@_xmlns:xsi': 'http://www.w3.org/2001/XMLSchema-instance',
  '@_xmlns:sf': 'urn:fault.partner.soap.sforce.com',
  '@_xmlns': 'urn:partner.soap.sforce.com',
};

const builder = new XMLBuilder({ ignoreAttributes: false, suppressBooleanAttributes: false, suppressEmptyNode: true });

function envelope(status: number, content: object): Reply {
  const xml = builder.build({ 'soapenv:Envelope': { ...NAMESPACES, 'soapenv:Body': content } });
  return {
    status,
    body: `<?xml version="1.0" encoding="UTF-8"?>${xml}`,
    headers: { 'Content-Type': 'text/xml; charset=utf-8' },
  };
}

function fault(faultcode: string, faultstring: string): Reply {
  return envelope(500, { 'soapenv:Fault': { faultcode, faultstring } });
}

const BAD_SESSION = fault(
  'sf:INVALID_SESSION_ID',
  'INVALID_SESSION_ID: Invalid Session ID found in SessionHeader: Illegal Session',
);

/** A body that is not XML reads as an empty envelope. */
function readEnvelope({ body }: Incoming): Xml {
  try {
    return parseXml(body.toString());
  } catch {
    return new Xml();
  }
}

function callerOf(request: Incoming): OrgUser | undefined {
  return request.org.tokens.get(readEnvelope(request).child('Header').child('SessionHeader').text('sessionId') ?? '');
}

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
