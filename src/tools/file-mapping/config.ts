import { z } from 'zod';

export const MAX_ROWS = 1_000_000;

const name = z.string().min(1);
const value = z.union([z.string(), z.number(), z.boolean(), z.null()]);
const target = name.describe('A field, a lookup such as Account.Name or Who:Contact.Email, or Owner');

const column = z.union([
  target,
  z.strictObject({
    field: target,
    translate: z.record(z.string(), value).optional().describe("The file's words, and the values they stand for"),
    anyValue: z.boolean().optional().describe('Accept values that an unrestricted picklist does not list'),
  }),
]);

function isLocale(locale: string): boolean {
  try {
    return Intl.NumberFormat.supportedLocalesOf(locale).length > 0;
  } catch {
    return false;
  }
}

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

export const fileMappingConfig = z
  .strictObject({
    object: name,
    operation: z.enum(['insert', 'update', 'upsert']),
    matchKey: name.optional().describe('The mapped field that tells which record a row is'),
    columns: z
      .record(name, column)
      .refine((columns) => Object.keys(columns).length > 0, 'Map at least one column')
      .describe("The file's headers, and where their cells go"),
    fixed: z.record(name, value).optional().describe('Values for every row'),
    fixedOnCreate: z.record(name, value).optional().describe('Values for new records only'),
    locale: name.refine(isLocale, 'Use a locale such as en-US or pt-BR').optional(),
    timeZone: name
      .refine(isTimeZone, 'Use a time zone such as America/Sao_Paulo')
      .optional()
      .describe("For times without an offset. The default is the user's own"),
    campaign: name.optional().describe('The name or id of a campaign to add each contact or lead to'),
    campaignStatus: name.optional(),
    assignmentRules: z.boolean().optional().describe('Whether the active assignment rule runs. The default is no'),
    duplicateAlerts: z
      .enum(['block', 'allow'])
      .optional()
      .describe('What an alert-only duplicate rule does to a row. The default is block'),
    maxRows: z.int().min(1).max(MAX_ROWS).optional().describe('The default is 100,000'),
  })
  .refine(({ operation, matchKey }) => operation === 'insert' || matchKey !== undefined, {
    path: ['matchKey'],
    message: 'An update or upsert needs a matchKey, such as Id or Email',
  })
  .refine(({ campaign, campaignStatus }) => campaign !== undefined || campaignStatus === undefined, {
    path: ['campaignStatus'],
    message: 'A campaignStatus needs a campaign',
  });

export type FileMappingConfig = z.infer<typeof fileMappingConfig>;
