import { Badge, Button, Group, Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { t } from '../i18n/i18n.ts';
import { Page } from '../ui/page.tsx';
import { Notice } from '../ui/states.tsx';
import { BackLink } from './back-link.tsx';
import { BUILT_IN, KINDS } from './kinds.ts';
import { kindsQuery, toolsQuery, type Version } from './queries.ts';
import { CategoryStep } from './steps/category-step.tsx';
import { DetailsStep } from './steps/details-step.tsx';
import { GeneratorStep } from './steps/generator-step.tsx';
import { ImpactPanel } from './steps/impact-panel.tsx';
import { KindStep } from './steps/kind-step.tsx';
import { SaveStep } from './steps/save-step.tsx';
import { StepsToCome } from './steps/step.tsx';
import classes from './tools.module.css';
import { type Edit, type Editing, useForm } from './use-form.ts';
import { useReview } from './use-review.ts';
import { Versions } from './versions.tsx';

interface BuilderProps {
  saved: Edit;
  /** Absent until the tool has been saved. */
  newest?: Version | undefined;
}

/** The Tool Builder: six steps on one screen. */
export function Builder({ saved, newest }: BuilderProps): ReactNode {
  const editing = useForm(saved);
  const { form, dirty, restored, replace, discard } = editing;
  const name = saved.form.tool;
  const actions = (
    <>
      {dirty && <Badge color="brass">{t('Unsaved changes')}</Badge>}
      {newest && <Versions newest={newest} dirty={dirty} />}
    </>
  );
  const lead = name ? undefined : t('Give an agent one narrow thing to do, and see what the model will see.');
  return (
    <Page title={name ?? t('New tool')} lead={lead} back={<BackLink />} actions={actions} width="wide">
      {restored && (
        <Notice title={t('Your unsaved changes are back')}>
          <Group mt={4}>
            <Button variant="default" size="xs" onClick={discard}>
              {t('Discard them')}
            </Button>
          </Group>
        </Notice>
      )}
      {newest?.retired && (
        <Notice tone="warning" title={t('This tool is retired')}>
          {t('No agent can use it. Saving brings it back.')}
        </Notice>
      )}
      {form.kind ? (
        <Steps editing={editing} name={name} newest={newest} />
      ) : (
        <Stack gap="lg">
          <KindStep onChoose={(kind) => replace({ kind, ...KINDS[kind]?.start })} />
          <StepsToCome />
        </Stack>
      )}
    </Page>
  );
}

function Steps({
  editing,
  name,
  newest,
}: {
  editing: Editing;
  name: string | undefined;
  newest: Version | undefined;
}): ReactNode {
  const { form, change, discard } = editing;
  const rule = useQuery(kindsQuery).data?.find((kind) => kind.name === form.kind);
  const stored = useQuery(toolsQuery).data?.find((tool) => tool.name === name);
  const category = form.category ?? rule?.default ?? stored?.category ?? 'action';
  const review = useReview(form, name);
  const [unmapped, setUnmapped] = useState<string[]>([]);
  const [sample, setSample] = useState<File>();
  const fixed = !rule || rule.lock !== undefined;
  return (
    <div className={classes.builder}>
      <Stack gap="lg" miw={0}>
        <KindStep chosen={form.kind} onStartOver={name ? undefined : discard} />
        <CategoryStep kind={form.kind} category={category} usual={rule?.default} locked={fixed} change={change} />
        <DetailsStep form={form} change={change} review={review} name={name} category={category} unmapped={unmapped} />
        {form.kind !== BUILT_IN && (
          <GeneratorStep editing={editing} name={name} sample={sample} onSample={setSample} onUnmapped={setUnmapped} />
        )}
      </Stack>
      <ImpactPanel form={form} review={review} category={category} sample={sample} onSample={setSample} />
      <SaveStep editing={editing} newest={newest} review={review} />
    </div>
  );
}
