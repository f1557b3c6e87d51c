import { strFromU8, unzipSync } from 'fflate';
import { API_VERSION } from '../api.ts';
import type { Connection } from '../connection.ts';
import { OrgError } from '../org.ts';
import { orgError } from '../problems.ts';
import { poll } from './deploy.ts';
import type { Component } from './package.ts';
import { elements, listOf, METADATA_NAMESPACE, parseXml } from './xml.ts';

// REST can deploy metadata, but only SOAP can list and retrieve it.

interface FileProperties {
  type: string;
  fullName: string;
  fileName: string;
  namespacePrefix?: string;
}

interface Retrieval {
  done: string;
  success: string;
  errorMessage?: string;
  fileProperties?: FileProperties | FileProperties[];
  zipFile: string;
}

interface Envelope<T> {
  Envelope?: { Body?: Record<string, { result?: T; faultcode?: string; faultstring?: string } | undefined> };
}

/** The names of the org's own components of a type. Those of managed packages cannot be changed, and are left out. */
export async function listComponents(connection: Connection, type: string): Promise<string[]> {
  const request = { queries: { type }, asOfVersion: API_VERSION };
  const listed = await call<FileProperties | FileProperties[]>(connection, 'listMetadata', request);
  return listOf(listed).flatMap(({ fullName, namespacePrefix }) => (namespacePrefix ? [] : fullName));
}

/** Those of the named components that exist, as files that can be deployed again. */
export async function retrieve(connection: Connection, type: string, names: string[]): Promise<Component[]> {
  if (names.length === 0) return [];
  const unpackaged = { types: { members: names, name: type }, version: API_VERSION };
  const retrieveRequest = { apiVersion: API_VERSION, singlePackage: true, unpackaged };
  const started = await call<{ id: string }>(connection, 'retrieve', { retrieveRequest });
  const { success, errorMessage, fileProperties, zipFile } = await poll(async () => {
    const status = await call<Retrieval>(connection, 'checkRetrieveStatus', {
      asyncProcessId: started?.id,
      includeZip: true,
    });
    return status?.done === 'true' ? status : undefined;
  });
  if (success !== 'true') throw new OrgError(400, 'retrieve_failed', errorMessage ?? 'Salesforce gave no reason.');
  const files = unzipSync(Buffer.from(zipFile, 'base64'));
  return listOf(fileProperties).flatMap(({ type: found, fullName: name, fileName: path }) => {
    const bytes = files[path];
    return found === type && bytes ? { type, name, path, xml: strFromU8(bytes) } : [];
  });
}

async function call<T>(connection: Connection, operation: string, request: object): Promise<T | undefined> {
  const { status, text } = await connection.soap(`/services/Soap/m/${API_VERSION}`, (sessionId) =>
    elements({
      'soap:Envelope': {
        '@_xmlns:soap': 'http://schemas.xmlsoap.org/soap/envelope/',
        '@_xmlns': METADATA_NAMESPACE,
        'soap:Header': { SessionHeader: { sessionId } },
        'soap:Body': { [operation]: request },
      },
    }),
  );
  const body = parseXml<Envelope<T>>(text).Envelope?.Body;
  if (status === 200 && body) return body[`${operation}Response`]?.result;
  const { faultcode, faultstring = '' } = body?.Fault ?? {};
  if (!faultcode) throw orgError(status, null);
  throw orgError(400, { errorCode: faultcode.replace(/^\w+:/, ''), message: faultstring });
}
