import { asUser } from '../../app/reins.ts';
import { CALL_STATUSES, type Call } from '../../core/call.ts';
import { inEnglish } from '../../core/phrase.ts';
import type { CallFilter } from '../../gate/requests.ts';
import { printCall } from '../call-text.ts';
import { localTime } from '../card.ts';
import type { Invocation } from '../command.ts';
import { printDownload } from '../download.ts';
import { oneOf, wholeNumber } from '../options.ts';
import { type Text, table } from '../text.ts';

interface Options {
  download?: string;
  status?: string;
  agent?: string;
  tool?: string;
  record?: string;
  everyone?: boolean;
  toApprove?: boolean;
  before?: string;
  limit?: string;
}

export function run(invocation: Invocation<[string?], Options>): Promise<number> {
  const { args, options, settings, out } = invocation;
  const [id] = args;
  if (options.download !== undefined) return printDownload(invocation, options.download);
  const { agent, tool, everyone, toApprove, before, record: recordId } = options;
  const limit = wholeNumber('--limit', options.limit, 1, 200) ?? 20;
  const statuses = options.status?.split(',').map((status) => oneOf('--status', status.trim(), CALL_STATUSES));
  const filter: CallFilter = { statuses, agent, tool, recordId, everyone, toApprove, before, limit };
  return asUser(settings, async ({ gate, user }) => {
    if (id !== undefined) {
      printCall(out, await gate.get(user.id, id), settings, { withCard: true });
      return 0;
    }
    const calls = await gate.list(user.id, filter);
    out.result(calls, calls.length > 0 ? listing(calls) : 'No calls.');
    if (calls.length === limit && !out.json) out.note(`For older calls, add --before ${calls.at(-1)?.id}`);
    return 0;
  });
}

function listing(calls: Call[]): Text {
  return table(
    ['Call', 'When', 'Status', 'Agent', 'Tool', ''],
    calls.map(({ id, createdAt, status, agent, tool, card, error }) => {
      const about = card ? inEnglish(card.title) : (error?.code ?? '');
      const asker = card?.approvers ? ` (asked by ${card.actor.name})` : '';
      return [id, localTime(createdAt), status, agent, tool, about + asker];
    }),
  );
}
