import { answerConsent } from '../../test/support/oauth.ts';
import { startTestServer } from '../../test/support/server.ts';
import { freePort, runChecker } from './run-checker.js';

export async function* authorization() {
  const site = await startTestServer({ definitions: '{ agent: suite, audience: everyone }' });
  try {
    const [port, browser] = [await freePort(), await site.browser('rep')];
    const { body } = await site.nobody.post('/oauth/register', {
      redirect_uris: [`http://127.0.0.1:${port}/callback`],
    });
    const args = ['--url', site.url, '--resource', `${site.url}/mcp/suite`, `--client-id=${body.client_id}`];
    const signIn = async (url) => (await answerConsent(browser, url)).back;
    const run = await runChecker('conformance', ['authorization', ...args, '--port', String(port)], { signIn });
    yield { ...run, title: 'as an authorization server' };
  } finally {
    await site.close();
  }
}
