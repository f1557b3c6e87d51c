import { z } from 'zod';

/** Where outsiders' words land in most orgs: web forms, inbound email, and the copies that Salesforce makes of them. */
export const DEFAULT_UNTRUSTED_FIELDS = [
  'Lead.*',
  'LeadHistory.*',
  'LeadFeed.*',
  'Case.*',
  'CaseComment.*',
  'CaseHistory.*',
  'CaseFeed.*',
  'FeedItem.*',
  'FeedComment.*',
  'EmailMessage.*',
  'EmailMessageRelation.*',
  'Task.Subject',
  'Task.Description',
  'ActivityHistory.*',
  'OpenActivity.*',
  'Attachment.*',
  'ContentDocument.*',
  'ContentVersion.*',
];

export const DEFAULT_UNTRUSTED_HOURS = 8;

const fields = (description: string): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z
    .array(z.string().regex(/^\w+\.(\w+|\*)$/, 'must be Object.Field, or Object.* for all its free text'))
    .optional()
    .describe(description);

export const untrustedSchema = z
  .strictObject({
    fields: fields('Fields that outsiders write, besides the free text of leads, cases and emails.'),
    trustedFields: fields('Exceptions: fields that only your own people write.'),
    trustedTools: z
      .array(z.string().min(1))
      .optional()
      .describe("Tools that run a report, Apex, a Flow or another server, and never return outsiders' text."),
    hours: z.number().min(1).max(720).optional().meta({
      description: 'Outside chat, how long the precautions last after such text was read.',
      default: DEFAULT_UNTRUSTED_HOURS,
    }),
  })
  .describe('Which text may come from outsiders. Once the agent has read any, nothing is approved automatically.');

export type UntrustedSettings = z.infer<typeof untrustedSchema>;
