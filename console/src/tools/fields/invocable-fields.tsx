import { Button, Group, MultiSelect, Switch, Text, Textarea } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Check, Minus } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, json } from '../../api/client.ts';
import { t } from '../../i18n/i18n.ts';
import { Failure, Notice } from '../../ui/states.tsx';
import { merged, type Rule, unlessEmpty } from '../form.ts';
import { More, Part } from '../steps/step.tsx';
import classes from '../tools.module.css';
import type { FieldsProps } from './fields.ts';
import { InputRule } from './input-rule.tsx';
import { type ActionKind, ActionPicker, EffectsPicker, useActions } from './pickers.tsx';

const RUNS = {
  'apex-class': { key: 'class', label: t('Class') },
  flow: { key: 'flow', label: t('Flow') },
  'prompt-template': { key: 'template', label: t('Template') },
} as const;

const CONTRACT = {
  success: t('False promises that nothing was done.'),
  message: t('One sentence for the model.'),
  data: t('JSON for the model.'),
};

const same = (a: string, b: string | undefined): boolean => a.toLowerCase() === b?.toLowerCase();

/** An Apex class, a Flow or a prompt template. */
export function InvocableFields({ form, change, review }: FieldsProps): ReactNode {
  const kind = form.kind as ActionKind;
  const { key, label } = RUNS[kind];
  const { inputs: rules = {} } = form;
  const name = useActions(kind).data?.find((action) => same(action.name, form[key]))?.name ?? '';
  const { data: action, error } = useQuery({
    queryKey: ['org', 'action', kind, name],
    queryFn: () => json(api.org.actions[':kind'][':name'].$get({ param: { kind, name } })),
    enabled: name !== '',
  });
  const ruleKey = (input: string): string => Object.keys(rules).find((each) => same(each, input)) ?? input;
  const set = (input: string, rule: Rule): void =>
    change({ inputs: unlessEmpty(merged(rules, { [input]: unlessEmpty(rule) })) });
  // Until it is in the org, its inputs are known only by their rules.
  const inputs = (action?.inputs ?? Object.keys(rules).map((each) => ({ name: each, type: '' }))).filter(
    (input) => !(form.processesFile && same('fileData', input.name)),
  );
  const strays = Object.keys(rules).filter((each) => !inputs.some((input) => same(input.name, each)));
  const systemMode = review.begun && review.check.data?.tool?.reach.systemMode;
  return (
    <>
      <ActionPicker
        kind={kind}
        label={label}
        description={t('Choose one in your org, or name one that is still to be deployed.')}
        value={form[key]}
        onChange={(value) => change({ [key]: value })}
      />
      <Failure error={error} />
      {systemMode === 'yes' && (
        <Notice tone="warning">{t("It runs in system mode, so it can ignore the user's permissions.")}</Notice>
      )}
      {kind === 'apex-class' && (
        <Switch
          label={t('It processes a file')}
          description={t("An attachment's rows or text go to the class's fileData input.")}
          checked={form.processesFile ?? false}
          onChange={(event) => change({ processesFile: event.target.checked || undefined })}
        />
      )}
      {inputs.length > 0 && (
        <Part title={t('Input schema')} lead={t('It comes from the org. You can describe, narrow or fix each input.')}>
          <div className={classes.inputs}>
            {inputs.map((input) => (
              <InputRule
                key={input.name}
                ofAction
                input={input}
                rule={rules[ruleKey(input.name)] ?? {}}
                onChange={(rule) => set(ruleKey(input.name), rule)}
              />
            ))}
          </div>
        </Part>
      )}
      {strays.map((stray) => (
        <Button key={stray} variant="default" size="xs" mr="auto" onClick={() => set(stray, {})}>
          {t('Remove the settings for {{name}}', { name: stray })}
        </Button>
      ))}
      {kind !== 'prompt-template' && <Contract outputs={action?.outputs} />}
      <EffectsPicker form={form} change={change} unless={kind === 'prompt-template' ? 'none' : 'all'} />
      <More title={t('Card text and repeats')}>
        <Textarea
          label={t('Text for the approver')}
          description={t("An input's name in double braces is filled in.")}
          autosize
          value={form.card ?? ''}
          onChange={(event) => change({ card: event.target.value || undefined })}
        />
        <MultiSelect
          label={t('A call is a repeat when these are the same')}
          placeholder={form.idempotencyKey ? undefined : t('All inputs')}
          data={[...new Set([...(form.idempotencyKey ?? []), ...inputs.map((input) => input.name)])]}
          value={form.idempotencyKey ?? []}
          onChange={(names) => change({ idempotencyKey: unlessEmpty(names) })}
        />
      </More>
    </>
  );
}

function Contract({ outputs }: { outputs: string[] | undefined }): ReactNode {
  return (
    <Part title={t('Return contract')} lead={t('Reins reads these three outputs. Any others reach the model as JSON.')}>
      {Object.entries(CONTRACT).map(([output, meaning]) => {
        const returned = outputs?.some((each) => same(each, output));
        const Mark = returned ? Check : Minus;
        return (
          <Group key={output} gap="xs" wrap="nowrap">
            {outputs && (
              <Mark
                size={15}
                role="img"
                aria-hidden={false}
                aria-label={returned ? t('Returned') : t('Not returned')}
                color={returned ? 'var(--accent)' : undefined}
              />
            )}
            <Text ff="monospace" size="sm" w="4.5rem" flex="none">
              {output}
            </Text>
            <Text size="sm" c="dimmed">
              {meaning}
            </Text>
          </Group>
        );
      })}
    </Part>
  );
}
