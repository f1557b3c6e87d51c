import { ReinsError } from '../../../core/errors.ts';
import { phrase } from '../../../core/phrase.ts';
import { mention, readOneNamed } from '../../changes/names.ts';
import { sampleSubject } from '../../changes/sample.ts';
import { objectSchema } from '../../input-rules.ts';
import type { BuiltIn, PreparedTool } from '../../kind.ts';
import { standardAction } from './standard-action.ts';

const MAX_POST_LENGTH = 10_000;

/** The action turns this into a mention, which notifies a person or group that the card would show only as an id. */
const MENTION = /@\[\w+\]/;

const prepared: PreparedTool = {
  inputSchema: objectSchema({ record_id: { type: 'string' }, text: { type: 'string', maxLength: MAX_POST_LENGTH } }, [
    'record_id',
    'text',
  ]),
  reach: {
    objects: [
      { object: '*', operations: ['read'] },
      { object: 'FeedItem', operations: ['create'] },
    ],
    effects: ['send'],
  },
  async run(args, { org }) {
    const text = String(args.text).trim();
    if (!text) throw new ReinsError('input', 'invalid_value', 'The post is empty.', 'Give it some text.');
    if (MENTION.test(text)) {
      throw new ReinsError('input', 'invalid_value', 'A post cannot mention anyone by id.', 'Write the name instead.');
    }
    const record = await readOneNamed(org, String(args.record_id));
    return {
      header: {
        title: phrase('Post to Chatter on {{record}}', { record: record.name }),
        effects: ['send'],
        onChange: 'stale',
        details: [
          { label: phrase('Record'), value: mention(record) },
          { label: phrase('Post'), value: text },
        ],
        notes: [phrase('Whoever can see the feed can read the post, and its followers may be notified.')],
        watched: [{ object: record.object.name, id: record.id, values: {} }],
        messages: 1,
      },
      steps: [standardAction('chatterPost', { text, subjectNameOrId: record.id })],
    };
  },
  sampleArgs: async (context) => ({ record_id: await sampleSubject(context), text: 'Sample post' }),
};

export const postToChatter: BuiltIn = {
  name: 'post_to_chatter',
  description: "Post plain text on a record's Chatter feed. Use to update colleagues. Cannot @mention or attach files.",
  category: 'action',
  prepare: async () => prepared,
};
