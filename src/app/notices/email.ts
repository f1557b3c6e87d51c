import { SECOND } from '../../core/clock.ts';
import { ReinsError } from '../../core/errors.ts';
import type { Gate } from '../../gate/gate.ts';
import { isLoopback } from '../../salesforce/http.ts';
import type { Env } from '../settings.ts';
import { HEADLINES, type Sink } from './notice.ts';

const REQUESTER = 'requester';
const TIMEOUTS = { connectionTimeout: 10 * SECOND, greetingTimeout: 10 * SECOND, socketTimeout: 20 * SECOND };

export function emailSink(env: Env, gate: Pick<Gate, 'reader'>): Sink {
  const { REINS_SMTP_URL: url = '', REINS_NOTICE_FROM: from, REINS_NOTICE_TO: list = '' } = env;
  const recipients = list.split(/[\s,;]+/).filter(Boolean);
  if (!/^smtps?:\/\//.test(url) || !URL.canParse(url)) {
    const next = 'Write it as smtp://user:password@host:587, or smtps:// for port 465.';
    throw new ReinsError('input', 'invalid_setting', 'REINS_SMTP_URL is not an SMTP address.', next);
  }
  if (
    !from?.includes('@') ||
    recipients.length === 0 ||
    !recipients.every((to) => to === REQUESTER || to.includes('@'))
  ) {
    const next = `REINS_NOTICE_TO takes addresses, and the word ${REQUESTER}, separated by commas.`;
    throw new ReinsError(
      'input',
      'invalid_setting',
      'Notices by email need REINS_NOTICE_FROM and REINS_NOTICE_TO.',
      next,
    );
  }
  return {
    name: 'email',
    async deliver({ type, link }, requesterId) {
      const to = recipients.filter((recipient) => recipient !== REQUESTER);
      if (requesterId && to.length < recipients.length) {
        // The fixed recipients must still hear of it when the org, which knows the address, is away.
        const requester = gate.reader(requesterId).then((org) => org.user());
        const known = await (to.length > 0 ? requester.catch(() => undefined) : requester);
        if (known) to.push(known.email);
      }
      if (to.length === 0) return;
      const { createTransport } = await import('nodemailer');
      const transport = createTransport({ url, requireTLS: !isLoopback(new URL(url)), ...TIMEOUTS });
      await transport.sendMail({
        from,
        to,
        subject: `Reins: ${HEADLINES[type]}`,
        text: `${HEADLINES[type]}.\n\n${link}\n`,
      });
    },
  };
}
