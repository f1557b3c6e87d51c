import { z } from 'zod';
import { isLoopback } from '../../salesforce/http.ts';

/** A browser would run these, or send them over a network, instead of handing them to an application. */
const NOT_AN_APPLICATION = /^(javascript|vbscript|data|blob|file|filesystem|about|view-source|ftp|wss?):$/;

function isSafeRedirect(text: string): boolean {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || url.username || url.password || NOT_AN_APPLICATION.test(url.protocol)) return false;
  return url.protocol !== 'http:' || isLoopback(url);
}

/**
 * What is kept of a client's description of itself (RFC 7591). The rest is dropped, so Reins never fetches an address
 * that a client names. Every client is a public one: when anyone may register, a client's secret proves nothing.
 */
export const registration = z
  .object({
    client_name: z.string().optional(),
    redirect_uris: z
      .array(z.string().max(500).refine(isSafeRedirect, "must be HTTPS, loopback HTTP or an application's own scheme"))
      .min(1)
      .max(10),
  })
  .transform(({ client_name: name = '', redirect_uris }) => ({
    // Control characters could make the name read as another.
    client_name: name.replace(/\p{C}/gu, '').trim().slice(0, 60) || 'An unnamed client',
    redirect_uris,
    token_endpoint_auth_method: 'none',
  }));

/** Where a client gets its code, as a person can judge it. */
export function destinationOf(redirectUri: string): string {
  const url = new URL(redirectUri);
  if (url.protocol === 'https:') return url.host;
  return url.protocol === 'http:' ? 'a program on this computer' : `the application that opens ${url.protocol} links`;
}
