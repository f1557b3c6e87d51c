import type { Site } from './site.ts';

/** A page may load from this server alone, and run no inline script. A `<style>` needs that page's `styleNonce`. */
export function contentPolicy(styleNonce?: string): string {
  return [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self'${styleNonce ? ` 'nonce-${styleNonce}'` : ''}`,
    "img-src 'self' data:",
    "font-src 'self'",
    "connect-src 'self'",
    "manifest-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}

/** On every reply, unless its route sets a header of the same name. */
export function standardHeaders({ url }: Site): Map<string, string> {
  const headers = new Map([
    ['content-security-policy', contentPolicy()],
    ['x-content-type-options', 'nosniff'],
    // With `no-referrer`, a browser would send our own forms with `Origin: null`.
    ['referrer-policy', 'same-origin'],
    ['cache-control', 'no-store'],
  ]);
  return url.startsWith('https:') ? headers.set('strict-transport-security', 'max-age=31536000') : headers;
}
