import { phrase } from '../../../core/phrase.ts';
import { mention, readOneNamed } from '../../changes/names.ts';
import { sampleSubject } from '../../changes/sample.ts';
import { objectSchema } from '../../input-rules.ts';
import type { BuiltIn, PreparedTool } from '../../kind.ts';

const MAX_COMMENTS_LENGTH = 4000;

const prepared: PreparedTool = {
  inputSchema: objectSchema(
    { record_id: { type: 'string' }, comments: { type: 'string', maxLength: MAX_COMMENTS_LENGTH } },
    ['record_id'],
  ),
  reach: { objects: [{ object: '*', operations: ['read', 'update'] }], effects: ['write'] },
  async run(args, { org }) {
    const record = await readOneNamed(org, String(args.record_id));
    const comments = String(args.comments ?? '').trim();
    // The resource can also submit for someone else and skip the entry criteria. Neither is ever sent.
    const request = { actionType: 'Submit', contextId: record.id, ...(comments && { comments }) };
    return {
      header: {
        title: phrase('Submit {{record}} for approval', { record: record.name }),
        effects: ['write'],
        onChange: 'stale',
        details: [
          { label: phrase('Record'), value: mention(record) },
          ...(comments ? [{ label: phrase('Comments'), value: comments }] : []),
        ],
        notes: [phrase('Salesforce chooses the approval process, notifies its approvers and may lock the record.')],
        watched: [{ object: record.object.name, id: record.id, values: {} }],
        intent: ['submit', record.id],
      },
      steps: [
        { transport: 'action', executor: 'standard', path: '/process/approvals/', body: { requests: [request] } },
      ],
    };
  },
  sampleArgs: async (context) => ({ record_id: await sampleSubject(context), comments: 'Sample comment' }),
};

export const submitForApproval: BuiltIn = {
  name: 'submit_for_approval',
  description:
    "Submit a record to its Salesforce approval process. Use when it needs an approver's sign-off. Cannot approve, reject or recall.",
  category: 'action',
  prepare: async () => prepared,
};
