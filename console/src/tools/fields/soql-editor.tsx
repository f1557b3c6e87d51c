import { autocompletion } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { setDiagnostics } from '@codemirror/lint';
import { EditorView, keymap, placeholder } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { styleNonce } from '../../ui/nonce.ts';
import classes from '../tools.module.css';
import type { TemplateErrors } from '../use-review.ts';
import { complete, soql } from './soql-language.ts';

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: 'var(--mantine-color-blue-light-color)', fontWeight: '600' },
  { tag: tags.string, color: 'var(--waiting)' },
  {
    tag: tags.variableName,
    color: 'var(--accent)',
    background: 'var(--mantine-color-pine-light)',
    borderRadius: '4px',
  },
]);

/** Left to itself, Chromium keeps the colours of replaced text with an inline style, which the security policy refuses. */
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, editor) {
    // The page's selection, since the editor hears of a new one only after a delay.
    const selection = getSelection();
    if (inputType !== 'insertText' || data === null || selection?.type !== 'Range') return false;
    const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
    const [from, to] = [editor.posAtDOM(startContainer, startOffset), editor.posAtDOM(endContainer, endOffset)];
    const anchor = from + editor.state.toText(data).length;
    editor.dispatch({ changes: { from, to, insert: data }, selection: { anchor }, userEvent: 'input.type' });
    return true;
  },
});

interface EditorProps {
  label: string;
  value: string;
  /** Of this very value. While they are not known, the last ones stay. */
  errors: TemplateErrors | undefined;
  onChange(value: string): void;
}

export function SoqlEditor({ label, value, errors, onChange }: EditorProps): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const report = useEffectEvent((text: string) => text !== value && onChange(text));
  useEffect(() => {
    const editor = new EditorView({
      parent: frame.current ?? undefined,
      extensions: [
        soql,
        syntaxHighlighting(colours),
        history(),
        typeOverSelection,
        autocompletion({ override: [complete], icons: false }),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        placeholder('SELECT Id, Subject FROM Case WHERE AccountId = :account_id'),
        EditorView.lineWrapping,
        EditorView.cspNonce.of(styleNonce),
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && report(state.doc.toString())),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [label]);
  useEffect(() => {
    const editor = view.current;
    // While it has the focus, the editor is ahead of the form and not behind it.
    if (!editor || editor.hasFocus || editor.state.doc.toString() === value) return;
    editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: value } });
  }, [value]);
  useEffect(() => {
    const editor = view.current;
    if (!editor || !errors) return;
    const within = (offset: number): number => Math.min(offset, editor.state.doc.length);
    const marks = errors.map(({ start, end, message, next = '' }) => ({
      from: within(start),
      to: within(end),
      severity: 'error' as const,
      message: `${message} ${next}`,
    }));
    editor.dispatch(setDiagnostics(editor.state, marks));
  }, [errors]);
  return <div ref={frame} className={classes.editor} />;
}
