import type { Card } from '../api/calls.ts';
import { t } from '../i18n/i18n.ts';

/** A phrase of the server, in the reader's language. */
export function say({ template, values }: Card['title']): string {
  return t(template, values);
}

export const OPERATIONS: Record<keyof Card['counts'], string> = {
  create: t('Create'),
  update: t('Update'),
  delete: t('Delete'),
  undelete: t('Restore'),
  unchanged: t('Unchanged'),
  rejected: t('Left out'),
};
