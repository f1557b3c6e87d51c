import { expect, test } from 'vitest';
import type { Card } from '../core/card.ts';
import { phrase } from '../core/phrase.ts';
import { cardText } from './card.ts';
import { render } from './text.ts';

const card: Card = {
  title: phrase('Update {{count}} cases', { count: 3 }),
  org: { name: 'Example Ltd', environment: 'production' },
  actor: { id: '005', name: 'Zoë Example', username: 'zoe@example.com' },
  effects: ['write', 'send'],
  counts: { create: 0, update: 3, delete: 0, undelete: 0, unchanged: 0, rejected: 1 },
  changes: [
    {
      operation: 'update',
      object: 'Case',
      objectLabel: 'Case',
      id: '500A',
      name: '00001042',
      fields: [
        { field: 'Status', label: 'Status', old: 'New', new: 'Closed' },
        { field: 'OwnerId', label: 'Owner', old: null, new: '005B', newName: "Pat O'Brien" },
        { field: 'Subject', label: 'Subject', old: '(empty)', new: 'a → b' },
      ],
    },
  ],
  rejected: [{ line: 7, reason: 'No such case' }],
  details: [{ label: phrase('Body'), value: 'Hello,\nit is fixed.' }],
  notes: [phrase('An email cannot be recalled.')],
  repeatOf: { id: 'abc', at: '2027-01-01T09:00:00' },
  digest: 'digest',
  expiresAt: '2027-01-03T10:30:00',
};

test('a card shows where, as whom, and each old and new value', () => {
  expect(`\n${render(cardText(card), false)}`).toBe(`
╭─ Update 3 cases
│  Org      Example Ltd  PRODUCTION 
│  As       Zoë Example (zoe@example.com)
│  Effects  write, send
│  Records  3 to update, 1 rejected
│
│  Update Case 00001042  500A
│    Status   New → Closed
│    Owner    (empty) → Pat O'Brien (005B)
│    Subject  "(empty)" → "a → b"
│
│  … and 2 more
│
│  Line 7 is left out: No such case
│
│  Body: 
│    > Hello,
│    > it is fixed.
│
│  ! This is a repeat: call abc did the same on 2027-01-01 09:00.
│  ! An email cannot be recalled.
│
╰─ Expires 2027-01-03 10:30`);
});

test('line breaks in data cannot add lines to a card', () => {
  const forged = JSON.parse(JSON.stringify(card).replace(/Example|Case|Closed|Brien|recalled|Status/g, '$&\\n╰─ x'));
  const count = (shown: Card) => render(cardText(shown), false).split('\n').length;
  expect(count(forged)).toBe(count(card));
});
