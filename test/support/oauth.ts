/**
 * Does in a signed-in browser what a person does once an MCP client has sent them to `url`. Gives the consent page, and
 * the address at which the client gets its answer, without going there.
 */
export async function answerConsent(browser, url, form = { answer: 'allow' }) {
  const cookies = new Map(browser.headers.cookie.split('; ').map((pair) => [pair.split('=')[0], pair]));
  async function visit(address, body) {
    const { pathname, search } = new URL(address, url);
    const headers = { cookie: [...cookies.values()].join('; ') };
    const reply = await browser.send(body ? 'POST' : 'GET', pathname + search, body, headers);
    for (const [pair] of reply.headers.getSetCookie().map((cookie) => cookie.split(';'))) {
      cookies.set(pair.split('=')[0], pair);
    }
    return reply;
  }
  const next = (await visit(url)).headers.get('location');
  if (!next.includes('/oauth/consent/')) return { back: new URL(next, url) };
  const page = await visit(next);
  const answered = await visit(next, String(new URLSearchParams(form)));
  const finished = await visit(answered.headers.get('refresh').replace('0; url=', ''));
  return { page, back: new URL(finished.headers.get('location')) };
}

/** What an SDK client of either version needs in order to sign in. It keeps all that it is given in `saved`. */
export function clientMemory(redirectUrl) {
  const saved = {};
  const keep = (name) => (value) => {
    saved[name] = value;
  };
  return {
    saved,
    redirectUrl,
    clientMetadata: { client_name: 'Test client', redirect_uris: [redirectUrl] },
    clientInformation: () => saved.client,
    saveClientInformation: keep('client'),
    tokens: () => saved.tokens,
    saveTokens: keep('tokens'),
    codeVerifier: () => saved.verifier,
    saveCodeVerifier: keep('verifier'),
    discoveryState: () => saved.discovery,
    saveDiscoveryState: keep('discovery'),
    redirectToAuthorization: keep('signInUrl'),
  };
}
