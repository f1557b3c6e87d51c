import { SECOND } from '../../core/clock.ts';
import { ReinsError } from '../../core/errors.ts';
import { isLoopback } from '../../salesforce/http.ts';
import type { Env } from '../settings.ts';
import { HEADLINES, type Sink } from './notice.ts';

const DEADLINE_MS = 10 * SECOND;

/** Signed as Standard Webhooks describes. `text` is there for chat services, which show it as the message. */
export function webhookSink({ REINS_WEBHOOK_URL: address = '', REINS_WEBHOOK_SECRET: secret = '' }: Env): Sink {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol !== 'https:' && !(url?.protocol === 'http:' && isLoopback(url))) {
    throw new ReinsError(
      'input',
      'invalid_setting',
      'REINS_WEBHOOK_URL is not an HTTPS address.',
      'Correct or unset it.',
    );
  }
  if (!/^(whsec_)?[A-Za-z0-9+/]{32,}={0,2}$/.test(secret)) {
    const message = 'REINS_WEBHOOK_SECRET must be at least 24 random bytes in base64.';
    throw new ReinsError('input', 'invalid_setting', message, 'Make one with: openssl rand -base64 32');
  }
  return {
    name: 'webhook',
    async deliver(notice) {
      const { Webhook } = await import('standardwebhooks');
      const body = JSON.stringify({ ...notice, text: `${HEADLINES[notice.type]}: ${notice.link}` });
      const now = new Date();
      const headers = {
        'content-type': 'application/json',
        'webhook-id': notice.id,
        'webhook-timestamp': String(Math.floor(now.getTime() / SECOND)),
        'webhook-signature': new Webhook(secret).sign(notice.id, now, body),
      };
      const signal = AbortSignal.timeout(DEADLINE_MS);
      const reply = await fetch(url, { method: 'POST', headers, body, redirect: 'manual', signal });
      await reply.body?.cancel();
      if (!reply.ok) throw new Error(`The webhook answered ${reply.status}.`);
    },
  };
}
