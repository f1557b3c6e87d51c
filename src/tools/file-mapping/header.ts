import { type Phrase, phrase } from '../../core/phrase.ts';
import type { PlanHeader } from '../../core/plan.ts';
import { quoted } from '../../files/table.ts';
import type { Attachment } from '../../store/attachments.ts';
import { MEMBER } from './campaign.ts';
import type { Import } from './steps.ts';
import type { FittedColumn } from './survey.ts';

export interface Circumstances {
  file: Attachment;
  timeZone: string;
  assignmentRule: string | undefined;
}

/** What the card says about an import as a whole. The gate adds the counts and examples. */
export function planHeader(job: Import, circumstances: Circumstances): PlanHeader {
  const { object } = job.mapping;
  const { table, columns } = job.survey;
  const { file } = circumstances;
  return {
    title: phrase('Import {{file}} into {{object}}', { file: file.name, object: object.labelPlural }),
    effects: ['write'],
    onChange: 'skip',
    lane: object.name,
    details: details(job),
    notes: [...ruleNotes(job, circumstances), ...columns.flatMap((column) => readingNotes(column, circumstances))],
    labels: {
      [object.name]: object.label,
      ...Object.fromEntries(columns.map(({ field }) => [`${object.name}.${field.name}`, field.label])),
      ...(job.campaign && { [MEMBER]: 'Campaign Member', [`${MEMBER}.CampaignId`]: 'Campaign' }),
    },
    source: {
      handle: file.handle,
      sheet: table.sheet,
      fields: columns.map(({ field }) => field.name),
      columns: columns
        .filter(({ fixed }) => fixed === undefined)
        .map(({ header, aliases, reads, notation, latestYear }) => ({ header, aliases, reads, notation, latestYear })),
    },
  };
}

function unmapped({ survey: { table } }: Import): string {
  return quoted(table.headers.filter((header, at) => header && !table.positions.includes(at)));
}

function details(job: Import): PlanHeader['details'] {
  const { table, skipped } = job.survey;
  const lines = skipped.lines.join(', ') + (skipped.count > skipped.lines.length ? `, … (${skipped.count})` : '');
  const all = [
    { label: phrase('Sheet'), value: table.sheet },
    { label: phrase('Header on line'), value: table.headerLine > 1 ? String(table.headerLine) : '' },
    { label: phrase('Matched by'), value: job.mapping.key?.field.label },
    { label: phrase('Columns not imported'), value: unmapped(job) },
    { label: phrase('Lines left out as headings, totals or a footer'), value: lines },
    { label: phrase('Campaign'), value: job.campaign?.name },
  ];
  return all.flatMap(({ label, value }) => (value ? { label, value } : []));
}

function ruleNotes({ mapping: { config } }: Import, { assignmentRule }: Circumstances): Phrase[] {
  const withoutRule = config.assignmentRules
    ? phrase('No assignment rule runs, because none is active.')
    : phrase('Assignment rules do not run.');
  return [
    assignmentRule === undefined
      ? withoutRule
      : phrase('The assignment rule {{rule}} runs, and may change the owner of each record sent.', {
          rule: assignmentRule,
        }),
    config.duplicateAlerts === 'allow'
      ? phrase('A row is saved even if a duplicate rule raises an alert.')
      : phrase('A row fails if a duplicate rule raises an alert.'),
  ];
}

function readingNotes(
  { header: column, field, reads, notation, wasAmbiguous }: FittedColumn,
  { timeZone }: Circumstances,
): Phrase[] {
  const notes = {
    number: [
      phrase('{{column}} is read with a decimal point.', { column }),
      phrase('{{column}} is read with a decimal comma.', { column }),
    ],
    date: [phrase('{{column}} is read month first.', { column }), phrase('{{column}} is read day first.', { column })],
  };
  const zone = phrase('Times in {{column}} that have no offset are in {{timeZone}}.', { column, timeZone });
  return [wasAmbiguous && reads && notes[reads][notation], field.type === 'datetime' && zone].flatMap(
    (note) => note || [],
  );
}
