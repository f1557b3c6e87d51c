import { XMLBuilder } from 'fast-xml-parser';
import { parseXml, Xml } from '../project/xml.ts';
import type { Incoming, Reply } from '../rest/route.ts';
import type { OrgUser } from '../schema/model.ts';

const NAMESPACES = {
  '@_xmlns:soapenv': 'http://schemas.xmlsoap.org/soap/envelope/',
  '@_xmlns:xsi': 'http://www.w3.org/2001/XMLSchema-instance',
  '@_xmlns:sf': 'urn:fault.partner.soap.sforce.com',
  '@_xmlns': 'urn:partner.soap.sforce.com',
};

const builder = new XMLBuilder({ ignoreAttributes: false, suppressBooleanAttributes: false, suppressEmptyNode: true });

export function envelope(status: number, content: object): Reply {
  const xml = builder.build({ 'soapenv:Envelope': { ...NAMESPACES, 'soapenv:Body': content } });
  return {
    status,
    body: `<?xml version="1.0" encoding="UTF-8"?>${xml}`,
    headers: { 'Content-Type': 'text/xml; charset=utf-8' },
  };
}

export function fault(faultcode: string, faultstring: string): Reply {
  return envelope(500, { 'soapenv:Fault': { faultcode, faultstring } });
}

export const BAD_SESSION = fault(
  'sf:INVALID_SESSION_ID',
  'INVALID_SESSION_ID: Invalid Session ID found in SessionHeader: Illegal Session',
);

/** A body that is not XML reads as an empty envelope. */
export function readEnvelope({ body }: Incoming): Xml {
  try {
    return parseXml(body.toString());
  } catch {
    return new Xml();
  }
}

export function callerOf(request: Incoming): OrgUser | undefined {
  return request.org.tokens.get(readEnvelope(request).child('Header').child('SessionHeader').text('sessionId') ?? '');
}
