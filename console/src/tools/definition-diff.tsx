import { VisuallyHidden } from '@mantine/core';
import { diffLines } from 'diff';
import type { ReactNode } from 'react';
import { stringify } from 'yaml';
import { t } from '../i18n/i18n.ts';
import { Literal } from '../ui/record-text.tsx';
import classes from './tools.module.css';

const asYaml = (value: object | undefined): string => (value ? stringify(value, { lineWidth: 0 }) : '');

/** Two definitions as YAML, line by line. Either may be absent. */
export function DefinitionDiff({ before, after }: Record<'before' | 'after', object | undefined>): ReactNode {
  // Keys keep the order that they had, so that one which only moved is no change.
  const kept = Object.keys(before ?? {}).map((key) => [key, undefined]);
  const parts = diffLines(asYaml(before), asYaml(after && { ...Object.fromEntries(kept), ...after }));
  return (
    <div className={classes.diff}>
      {[...parts.entries()].map(([at, { value, added, removed }]) => {
        const Part = added ? 'ins' : removed ? 'del' : 'div';
        return (
          <Part key={at}>
            {(added || removed) && <VisuallyHidden>{added ? t('Added') : t('Removed')}</VisuallyHidden>}
            <Literal>{value}</Literal>
          </Part>
        );
      })}
    </div>
  );
}
