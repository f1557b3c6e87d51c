import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { useMe } from '../api/session.ts';

/** The seventh character of a Salesforce id is always 0. */
export const RECORD_ID = /\b([0-9a][0-9A-Za-z]{5}0[0-9A-Za-z]{8}(?:[A-Z0-5]{3})?)\b/;

/** Characters that draw nothing or reorder their neighbours, by which text could read as other than it is. */
const UNSEEN = /(?![\t\n\r])[\p{Cc}\u200b\u202a-\u202e\u2060-\u2069\u{e0000}-\u{e007f}]/gu;

/** Text from a record or a model, with nothing hidden in it. */
export function Literal({ children }: { children: string }): ReactNode {
  const shown = children.replace(UNSEEN, (found) => `⟨U+${found.codePointAt(0)?.toString(16).toUpperCase()}⟩`);
  return <bdi style={{ whiteSpace: 'pre-wrap', overflowWrap: 'break-word' }}>{shown}</bdi>;
}

/** The only kind of link that data can cause. It leads to the user's own org; the practice org has no record pages. */
export function RecordLink({ id, children = id }: { id: string; children?: ReactNode }): ReactNode {
  const { org } = useMe().user;
  if (org.environment === 'practice') return <span title={id}>{children}</span>;
  return (
    <Anchor inherit underline="always" href={`${org.url}/${encodeURIComponent(id)}`} target="_blank" rel="noreferrer">
      {children}
    </Anchor>
  );
}
