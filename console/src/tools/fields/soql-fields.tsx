import { Badge, Checkbox, Group, Input, NativeSelect, NumberInput, Stack, Text, TextInput } from '@mantine/core';
import { type ReactNode, useRef } from 'react';
import { t } from '../../i18n/i18n.ts';
import { merged, numberIn, type Rule, unlessEmpty } from '../form.ts';
import { optionsOf } from '../kinds.ts';
import { Part } from '../steps/step.tsx';
import classes from '../tools.module.css';
import type { FieldsProps } from './fields.ts';
import { SoqlEditor } from './soql-editor.tsx';

const MATCHES = { contains: t('Contains it'), starts: t('Starts with it'), exact: t('Is exactly it') };

/** The inputs that a query names, and whether each follows LIKE. */
function placeholdersIn(query: string): Map<string, boolean> {
  const found = [...query.replace(/'(\\.|[^'\\])*'/g, '').matchAll(/(\bLIKE\s*)?:\s*([A-Za-z_]\w*)(?![\w.])/gi)];
  return new Map(found.map(([, , name = '']) => [name, found.some((each) => each[2] === name && each[1])]));
}

export function SoqlFields({ form: { query = '', inputs = {}, maxRows }, change, review }: FieldsProps): ReactNode {
  // A placeholder that is deleted and typed again gets its settings back.
  const remembered = useRef<Record<string, Rule>>({});
  const rewrite = (text: string): void => {
    const known = Object.assign(remembered.current, inputs);
    const kept = [...placeholdersIn(text)].flatMap(([name, isPattern]) => {
      const rule = Object.hasOwn(known, name) && known[name];
      return rule ? [[name, isPattern ? rule : merged(rule, { match: undefined })]] : [];
    });
    change({ query: text || undefined, inputs: unlessEmpty(Object.fromEntries(kept)) });
  };
  const placeholders = [...placeholdersIn(query)];
  return (
    <>
      <Part
        title={t('Query')}
        lead={t('Write :name wherever the model supplies a value. Ctrl+Space suggests objects and fields.')}
      >
        <SoqlEditor label={t('Query')} value={query} errors={review.templateErrors} onChange={rewrite} />
        <div aria-live="polite">
          {review.templateErrors?.map(({ message, next }) => (
            <Input.Error key={message}>
              {message} {next}
            </Input.Error>
          ))}
        </div>
      </Part>
      {placeholders.length > 0 && (
        <Part title={t('Inputs')} lead={t('Each takes its type from the field that it is compared with.')}>
          <div className={classes.inputs}>
            {placeholders.map(([name, isPattern]) => {
              const rule = inputs[name] ?? {};
              const set = (patch: Rule): void => {
                delete remembered.current[name];
                change({ inputs: unlessEmpty(merged(inputs, { [name]: unlessEmpty(merged(rule, patch)) })) });
              };
              const schema = review.schema?.properties[name];
              return (
                <Stack key={name} gap={8} role="group" aria-label={name}>
                  <Group gap="xs">
                    <Text ff="monospace" size="sm" fw={600}>
                      :{name}
                    </Text>
                    {schema && (
                      <Badge color="gray">{schema.enum ? 'picklist' : String(schema.format ?? schema.type)}</Badge>
                    )}
                    <Checkbox
                      ml="auto"
                      label={t('Optional')}
                      checked={rule.optional ?? false}
                      onChange={(event) => set({ optional: event.target.checked || undefined })}
                    />
                  </Group>
                  <Group gap="xs">
                    <TextInput
                      flex="1 1 14rem"
                      aria-label={t('What the model is told')}
                      placeholder={t('What the model is told')}
                      value={rule.description ?? ''}
                      onChange={(event) => set({ description: event.target.value || undefined })}
                    />
                    {isPattern && (
                      <NativeSelect
                        aria-label={t('Match')}
                        data={optionsOf(MATCHES)}
                        value={rule.match ?? 'contains'}
                        onChange={(event) => set({ match: event.target.value as Rule['match'] })}
                      />
                    )}
                  </Group>
                </Stack>
              );
            })}
          </div>
        </Part>
      )}
      <NumberInput
        label={t('Rows per page')}
        placeholder="50"
        w="10rem"
        min={1}
        max={2000}
        allowDecimal={false}
        hideControls
        value={maxRows ?? ''}
        onChange={(value) => change({ maxRows: numberIn(value) })}
      />
    </>
  );
}
