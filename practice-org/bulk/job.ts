import { z } from 'zod';

export const DELIMITERS = { COMMA: ',', SEMICOLON: ';', TAB: '\t', PIPE: '|', CARET: '^', BACKQUOTE: '`' };
export const LINE_ENDINGS = { LF: '\n', CRLF: '\r\n' } as const;

export const settingsSchema = z.object({
  object: z.string(),
  operation: z.enum(['insert', 'update', 'upsert', 'delete', 'hardDelete']),
  externalIdFieldName: z.string().nullish(),
  assignmentRuleId: z.string().nullish(),
  contentType: z.literal('CSV').default('CSV'),
  lineEnding: z.enum(['LF', 'CRLF']).default('LF'),
  columnDelimiter: z.enum(['COMMA', 'SEMICOLON', 'TAB', 'PIPE', 'CARET', 'BACKQUOTE']).default('COMMA'),
});

export type JobSettings = z.infer<typeof settingsSchema>;

/** What the API shows of an ingest job. */
interface JobInfo extends JobSettings {
  id: string;
  state: 'Open' | 'UploadComplete' | 'JobComplete' | 'Failed' | 'Aborted';
  createdById: string;
  createdDate: string;
  systemModstamp: string;
  apiVersion: number;
  concurrencyMode: 'Parallel';
  jobType: 'V2Ingest';
  contentUrl: string;
  numberRecordsProcessed: number;
  numberRecordsFailed: number;
  errorMessage?: string;
}

/** The files are kept as bytes, outside the heap, since a large import leaves hundreds of them. */
export interface Job {
  info: JobInfo;
  /** The upload, until it has been processed. */
  unprocessedrecords?: Buffer;
  successfulResults?: Buffer;
  failedResults?: Buffer;
}
