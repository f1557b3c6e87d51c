import { type ComponentProps, memo, type ReactNode } from 'react';
import Markdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { t } from '../i18n/i18n.ts';
import { RECORD_ID, RecordLink } from '../ui/record-text.tsx';
import classes from './chat.module.css';

interface Node {
  type: string;
  value?: string;
  tagName?: string;
  properties?: object;
  children?: Node[];
}

/** Any other element is replaced by its content. Links and images are here only to be drawn as text. */
const ELEMENTS =
  'p br hr h1 h2 h3 h4 h5 h6 ul ol li strong em del code pre blockquote table thead tbody tr th td a img data';

const Heading = ({ children }: ComponentProps<'h3'>): ReactNode => <h3>{children}</h3>;

const COMPONENTS: Components = {
  a: ({ href, children }) => (
    <>
      {children}
      {typeof children === 'string' && href?.endsWith(children) ? null : (
        <span className={classes.inert}> ({href})</span>
      )}
    </>
  ),
  img: ({ alt }) => <span className={classes.inert}>[{[t('Image not shown'), alt].filter(Boolean).join(': ')}]</span>,
  data: ({ value }) => <RecordLink id={String(value)} />,
  h1: Heading,
  h2: Heading,
};

/** Wraps each record id in a `data` element. Markdown cannot make one, since its HTML is shown as text. */
function markRecordIds(node: Node): void {
  node.children &&= node.children.flatMap((child): Node[] => {
    markRecordIds(child);
    if (child.type !== 'text') return [child];
    return (child.value ?? '')
      .split(RECORD_ID)
      .map((value, at) =>
        at % 2 ? { type: 'element', tagName: 'data', properties: { value }, children: [] } : { type: 'text', value },
      );
  });
}

/** A model's Markdown, made inert: it loads nothing, and its only links are those that Reins builds to records. */
export const ModelText = memo(({ text }: { text: string }) => (
  <div className={classes.prose}>
    <Markdown
      remarkPlugins={[[remarkGfm, { singleTilde: false }]]}
      rehypePlugins={[() => markRecordIds]}
      allowedElements={ELEMENTS.split(' ')}
      unwrapDisallowed
      components={COMPONENTS}
    >
      {text}
    </Markdown>
  </div>
));
