import { Badge, Button, Stack, Text } from '@mantine/core';
import { useQuery, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, json } from '../../api/client.ts';
import { uploadFile } from '../../api/files.ts';
import { CardView } from '../../card/card-view.tsx';
import { formatNumber } from '../../i18n/format.ts';
import { t } from '../../i18n/i18n.ts';
import { CodeBlock } from '../../ui/code-block.tsx';
import { FileDrop } from '../../ui/file-drop.tsx';
import { Literal } from '../../ui/record-text.tsx';
import { Failure, Loaded, Notice } from '../../ui/states.tsx';
import { Findings } from '../findings.tsx';
import type { ToolForm } from '../form.ts';
import { BUILT_IN, CATEGORIES, CHANNELS, TIERS } from '../kinds.ts';
import classes from '../tools.module.css';
import { type Review, useMeasure } from '../use-review.ts';
import { Part, Step } from './step.tsx';

const ROWS_SHOWN = 5;

interface SampleProps {
  sample: File | undefined;
  onSample(file?: File): void;
}

interface ImpactProps extends SampleProps {
  form: ToolForm;
  review: Review;
  category: 'read' | 'action';
}

export function ImpactPanel({ form, review, category, ...sampling }: ImpactProps): ReactNode {
  const { begun, check } = review;
  const measured = useMeasure(form, review, category);
  const client = useQueryClient();
  const report = begun ? check.data : undefined;
  const description = form.kind === BUILT_IN ? report?.tool?.description : form.description;
  const channels = form.scope?.channels?.map((channel) => CHANNELS[channel]).join(', ');
  const facts = [
    [t('Tokens per request'), measured ? formatNumber(measured.tokens) : '–'],
    [t('Category'), CATEGORIES[category]],
    [t('Tier'), TIERS[form.tier ?? 'standard']],
    [t('Channels'), channels || t('Every channel')],
  ];
  return (
    <div className={classes.impact}>
      <Step
        id="impact"
        lead={t('What the model sees, as you type.')}
        end={Boolean(report?.drafts.length) && <Badge color="brass">{t('Draft')}</Badge>}
      >
        <div className={classes.asSeen}>
          <Text ff="monospace" size="sm" fw={600} c={form.tool ? undefined : 'dimmed'}>
            {form.tool ?? t('No name yet')}
          </Text>
          <Text size="sm" c={description ? undefined : 'dimmed'}>
            <Literal>{description ?? t('No description yet')}</Literal>
          </Text>
        </div>
        <dl className={classes.facts}>
          {facts.map(([label, value]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
        <Failure error={check.error} retry={check.refetch} />
        <Findings tone="warning" title={t('Before it can be saved')} findings={report?.errors} />
        {report?.drafts[0] && (
          <Notice tone="warning" title={t('It stays a draft until this checks out')}>
            <span>
              {report.drafts[0].message} {report.drafts[0].fix}
            </span>
            <Button
              variant="default"
              size="xs"
              mt={4}
              loading={check.isFetching}
              onClick={() => client.invalidateQueries()}
            >
              {t('Check again')}
            </Button>
          </Notice>
        )}
        {description && (
          <Findings
            tone="info"
            title={t('Worth a look')}
            findings={[...(measured?.lints ?? []), ...(report?.warnings ?? [])]}
          />
        )}
        {(report?.tool?.card || report?.tool?.noCard) && (
          <Part title={t('The approval card')} lead={t('With sample values. Nothing is sent.')}>
            {report.tool.card ? <CardView card={report.tool.card} /> : <Notice>{report.tool.noCard?.message}</Notice>}
          </Part>
        )}
        <Part title={t('The exact JSON')}>
          {measured ? (
            <CodeBlock value={measured.requestTool} />
          ) : (
            <Text size="sm" c="dimmed">
              {t('It appears once the details check out.')}
            </Text>
          )}
        </Part>
        {form.processesFile && <Extracted {...sampling} />}
      </Step>
    </div>
  );
}

function Extracted({ sample, onSample }: SampleProps): ReactNode {
  const extract = useQuery({
    queryKey: ['org', 'extract', sample?.name, sample?.size, sample?.lastModified],
    queryFn: async () =>
      sample ? json(api.builder.extract.$post({ json: { file: (await uploadFile(sample)).handle } })) : null,
    staleTime: Number.POSITIVE_INFINITY,
  });
  return (
    <Part title={t('Extracted data')} lead={t('The class gets this as fileData. The first five rows are shown.')}>
      <Stack gap="xs">
        <FileDrop file={sample} onChange={onSample} hint={t('A sample file')} />
        <Loaded query={extract}>
          {(data) =>
            data && (
              <CodeBlock
                value={{
                  ...data,
                  tables: data.tables.map((table) => ({ ...table, rows: table.rows.slice(0, ROWS_SHOWN) })),
                }}
              />
            )
          }
        </Loaded>
      </Stack>
    </Part>
  );
}
