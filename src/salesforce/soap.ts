import { API_VERSION } from './api.ts';
import type { WriteRequest } from './org.ts';

/** Faults that Salesforce raises before it starts on a call. After any other, the call may have been applied. */
const REFUSALS =
  /<faultcode>\w+:(INVALID_SESSION_ID|REQUEST_LIMIT_EXCEEDED|API_DISABLED_FOR_ORG|API_CURRENTLY_DISABLED|EXCEEDED_ID_LIMIT|INSUFFICIENT_ACCESS)</;

/** A call of the partner API whose one parameter is a list. SOAP wants the token in the body. */
export function soapRequest(call: string, parameter: string, values: string[]): WriteRequest {
  const list = values.map((value) => element(parameter, value)).join('');
  return {
    method: 'POST',
    path: `/services/Soap/u/${API_VERSION}`,
    headers: { 'content-type': 'text/xml; charset=utf-8', soapaction: '""' },
    body: (token: string) =>
      '<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/" xmlns="urn:partner.soap.sforce.com">' +
      `<s:Header><SessionHeader>${element('sessionId', token)}</SessionHeader></s:Header>` +
      `<s:Body><${call}>${list}</${call}></s:Body></s:Envelope>`,
  };
}

/** SOAP gives every fault the status 500. This is the code of one that proves that nothing was done. */
export function soapRefusal(status: number, text: string): string | undefined {
  return status === 500 ? REFUSALS.exec(text)?.[1] : undefined;
}

function element(name: string, text: string): string {
  return `<${name}>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</${name}>`;
}
