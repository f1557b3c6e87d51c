import { Badge, Radio, SimpleGrid, Text } from '@mantine/core';
import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../i18n/i18n.ts';
import { Notice } from '../../ui/states.tsx';
import type { FormProps } from '../form.ts';
import { CATEGORIES, lookOf } from '../kinds.ts';
import classes from '../tools.module.css';
import { Step } from './step.tsx';

type Category = keyof typeof CATEGORIES;

const MEANINGS = { read: t('Runs at once.'), action: t('Waits on a card until it is approved.') };

interface CategoryProps extends Pick<FormProps, 'change'> {
  kind: string;
  category: Category;
  /** The kind's default. */
  usual: Category | undefined;
  locked: boolean;
}

export function CategoryStep({ kind, category, usual, locked, change }: CategoryProps): ReactNode {
  const { why } = lookOf(kind);
  if (locked) {
    const badge = (
      <Badge size="lg" color={category === 'read' ? 'blue' : 'brass'} leftSection={<Lock size={13} />}>
        {t('Locked to {{category}}', { category: CATEGORIES[category] })}
      </Badge>
    );
    return <Step id="category" lead={why || MEANINGS[category]} end={badge} />;
  }
  return (
    <Step id="category" lead={why}>
      <Radio.Group
        aria-labelledby="category-title"
        value={category}
        onChange={(chosen) => change({ category: chosen === usual ? undefined : (chosen as Category) })}
      >
        <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
          {(['read', 'action'] as const).map((each) => (
            <Radio
              key={each}
              value={each}
              className={classes.option}
              description={MEANINGS[each]}
              label={
                <Text span size="sm" fw={600}>
                  {CATEGORIES[each]} {each === usual && <Badge color="gray">{t('Default')}</Badge>}
                </Text>
              }
            />
          ))}
        </SimpleGrid>
      </Radio.Group>
      {category === 'read' && usual === 'action' && (
        <Notice tone="warning">{t('It will run without approval. Reins cannot verify that it only reads.')}</Notice>
      )}
    </Step>
  );
}
