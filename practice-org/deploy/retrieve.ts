/** The calls of the Metadata API that only SOAP has: listing components, and retrieving their files. */
import { strToU8, zipSync } from 'fflate';
import type { Org } from '../org.ts';
import type { Xml } from '../project/xml.ts';
import type { Incoming, Reply, Route } from '../rest/route.ts';
import { BAD_SESSION, callerOf, envelope, fault, readEnvelope } from '../soap/envelope.ts';
import { componentsOf, fileOf, keyOf, type Member, membersOf } from './components.ts';
import { mayUseMetadata, NO_METADATA_ACCESS } from './routes.ts';

const NAMESPACE = 'http://soap.sforce.com/2006/04/metadata';

const RETRIEVED = new WeakMap<Org, Map<string, object>>();

const CALLS: Record<string, (org: Org, call: Xml) => object | undefined> = {
  listMetadata(org, call) {
    const types = call.all('queries').map((query) => query.text('type'));
    return [...componentsOf(org).values()].filter(({ type }) => types.includes(type)).map(propertiesOf);
  },

  retrieve(org, call) {
    const members = membersOf(call.child('retrieveRequest').child('unpackaged'));
    const found = members.flatMap((member) => componentsOf(org).get(keyOf(member)) ?? []);
    const zip = zipSync(Object.fromEntries(found.map((each) => [fileOf(each), strToU8(each.text)])));
    const id = org.store.newId('09S');
    const result = {
      done: true,
      fileProperties: found.map(propertiesOf),
      id,
      status: 'Succeeded',
      success: true,
      zipFile: Buffer.from(zip).toString('base64'),
    };
    RETRIEVED.set(org, (RETRIEVED.get(org) ?? new Map()).set(id, result));
    return { done: false, id, state: 'Queued' };
  },

  checkRetrieveStatus: (org, call) => RETRIEVED.get(org)?.get(call.text('asyncProcessId') ?? ''),
};

function propertiesOf(member: Member): object {
  return { fileName: fileOf(member), fullName: member.name, type: member.type };
}

function answer(request: Incoming): Reply {
  const user = callerOf(request);
  if (!user) return BAD_SESSION;
  if (!mayUseMetadata(user)) return fault('sf:INSUFFICIENT_ACCESS', `INSUFFICIENT_ACCESS: ${NO_METADATA_ACCESS}`);
  const body = readEnvelope(request).child('Body');
  const name = Object.keys(CALLS).find((call) => body.has(call));
  if (!name) return fault('soapenv:Client', `The practice org takes only these calls: ${Object.keys(CALLS)}`);
  const result = CALLS[name]?.(request.org, body.child(name));
  if (!result) return fault('sf:INVALID_ID_FIELD', 'INVALID_ID_FIELD: no such retrieve');
  return envelope(200, { [`${name}Response`]: { '@_xmlns': NAMESPACE, result } });
}

export const retrieveRoutes: Route<Incoming>[] = ['/services/Soap/m/:version', '/services/Soap/m/:version/:org'].map(
  (path) => ({ method: 'POST', path, handle: answer, callerOf, readsOnly: () => true, whenExpired: BAD_SESSION }),
);
