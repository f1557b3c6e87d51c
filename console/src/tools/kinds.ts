import {
  Braces,
  Database,
  FileSpreadsheet,
  type LucideIcon,
  Package,
  PenLine,
  Plug,
  ScrollText,
  Workflow,
} from 'lucide-react';
import { t } from '../i18n/i18n.ts';
import type { ToolForm } from './form.ts';

interface KindLook {
  label: string;
  Icon: LucideIcon;
  summary: string;
  /** Why its category is what it is. Whether that is locked is the server's to say. */
  why: string;
  /** Until this key is filled in, there is nothing to check. */
  needs: keyof ToolForm;
  /** What a new tool starts with. */
  start?: Partial<ToolForm>;
}

const UNSEEN = t('Reins cannot see what it does, so it starts as an action.');

export const BUILT_IN = 'built-in';

/** In the order of the cards. */
export const KINDS: Record<string, KindLook> = {
  'soql-template': {
    label: t('SOQL Template'),
    Icon: Database,
    summary: t('A fixed query. The model only fills in its blanks.'),
    why: t('A query can only read.'),
    needs: 'query',
  },
  'apex-class': {
    label: t('Apex Class'),
    Icon: Braces,
    summary: t('An invocable method, which can also process a file.'),
    why: UNSEEN,
    needs: 'class',
  },
  'file-mapping': {
    label: t('File Mapping'),
    Icon: FileSpreadsheet,
    summary: t("A spreadsheet's rows into one object, after a dry run."),
    why: t('An import creates or changes records, so a person approves it first.'),
    needs: 'columns',
    start: { operation: 'insert' },
  },
  'record-action': {
    label: t('Record Action'),
    Icon: PenLine,
    summary: t('One change to chosen fields.'),
    why: t('It changes records, so a person approves it first.'),
    needs: 'object',
    start: { operation: 'update' },
  },
  flow: { label: t('Flow'), Icon: Workflow, summary: t('An autolaunched Flow.'), why: UNSEEN, needs: 'flow' },
  'prompt-template': {
    label: t('Prompt Template'),
    Icon: ScrollText,
    summary: t('Text from Prompt Builder.'),
    why: t('A template only writes text, unless its Flows or Apex do more.'),
    needs: 'template',
  },
  mcp: { label: t('MCP Tool'), Icon: Plug, summary: t('A tool of another server.'), why: UNSEEN, needs: 'pinned' },
};

/** A kind that the builder has no form for is shown by its name. */
export function lookOf(kind: string): KindLook {
  const plain = { Icon: Package, why: '', needs: 'tool' } as const;
  const summary = t('It comes with Reins. You choose only where it appears.');
  if (kind === BUILT_IN) return { ...plain, label: t('Built-in'), summary };
  return KINDS[kind] ?? { ...plain, label: kind, summary: '' };
}

export const CATEGORIES = { read: t('Read'), action: t('Action') };
export const TIERS = { core: t('Core'), standard: t('Standard'), 'on-demand': t('On demand') };
export const CHANNELS = { chat: t('Chat'), mcp: 'MCP', api: 'API', cli: t('Command line') };

export function optionsOf(labels: Record<string, string>): { value: string; label: string }[] {
  return Object.entries(labels).map(([value, label]) => ({ value, label }));
}
