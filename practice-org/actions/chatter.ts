import { saveError } from '../errors.ts';
import { createRecord } from '../records/save.ts';
import { visibleObject } from '../records/session.ts';
import { type Action, parameter } from './action.ts';
import { namedRecord } from './merge.ts';

export const chatterAction: Action = {
  name: 'chatterPost',
  label: 'Post to Chatter',
  description: "Posts to a record's or a user's feed.",
  type: 'CHATTERPOST',
  inputs: [
    parameter('text', 'STRING', { required: true }),
    parameter('subjectNameOrId', 'STRING', { required: true }),
    parameter('type', 'STRING'),
    parameter('communityId', 'ID'),
  ],
  outputs: [parameter('feedItemId', 'ID')],
  run(session, { text, subjectNameOrId }) {
    const user = Object.values(session.store.model.users).find(({ username }) => username === subjectNameOrId);
    const { object, row } = namedRecord(session, user?.id ?? subjectNameOrId);
    const feed = visibleObject(session, 'FeedItem');
    if (!feed || !object.feedEnabled) throw saveError('INVALID_INPUT', `${object.labelPlural} have no Chatter feed.`);
    return { feedItemId: createRecord(session, feed, { ParentId: row.Id, Body: text }) };
  },
};
