import type { RecordsStep, RowResult } from '../../core/plan.ts';
import { problemFromRow } from '../../salesforce/problems.ts';
import { soapRequest } from '../../salesforce/soap.ts';
import { type Transport, UNREADABLE, withoutAnswer } from './transport.ts';

interface UndeleteResult {
  success?: string;
  errors?: { statusCode: string; message: string }[];
}

/** REST cannot take a record out of the recycle bin, so this is the one SOAP call. It takes 200 ids. */
export const undeleteTransport: Transport<RecordsStep> = {
  async send({ rows }, context) {
    const { XMLParser } = await import('fast-xml-parser');
    const ids = rows.map(({ id = '' }) => id);
    const reply = await context.send(soapRequest('undelete', 'ids', ids));
    if (reply.outcome !== 'answered') return withoutAnswer(reply);
    const parser = new XMLParser({
      removeNSPrefix: true,
      parseTagValue: false,
      isArray: (name) => name === 'result' || name === 'errors',
    });
    const results: UndeleteResult[] = parser.parse(String(reply.body)).Envelope?.Body?.undeleteResponse?.result ?? [];
    if (!results.every(({ success }) => success === 'true' || success === 'false')) return UNREADABLE;
    const toResult = ({ success, errors }: UndeleteResult): RowResult =>
      success === 'true' ? { outcome: 'succeeded' } : { outcome: 'failed', problem: problemFromRow(errors) };
    return { state: 'done', rows: results.map(toResult) };
  },
};
