import { z } from 'zod';

export const DEFAULT_BUDGETS = { rowsReadPerDay: 50_000, recordsWrittenPerDay: 1000, sendsPerDay: 100 };

const WHOLE = 'must be a whole number, 0 or more';
const amount = z.int({ error: WHOLE }).min(0, WHOLE);

const daily = (key: keyof typeof DEFAULT_BUDGETS, description: string): z.ZodOptional<z.ZodInt> =>
  amount.optional().meta({ description, default: DEFAULT_BUDGETS[key] });

export const budgetsSchema = z
  .strictObject({
    rowsReadPerDay: daily('rowsReadPerDay', 'Records that reads show to the model.'),
    recordsWrittenPerDay: daily('recordsWrittenPerDay', 'Records created, changed or deleted, imports and undo aside.'),
    sendsPerDay: daily('sendsPerDay', 'Emails, posts and other messages.'),
    modelDollarsPerDay: z.number().min(0).optional().describe('What chat may spend on the model. Blank is no limit.'),
    callsPerDay: z.record(z.string(), amount).optional().describe('The most calls of a tool, by its name.'),
  })
  .describe('What each user may do through this agent in a day, which starts at 00:00 UTC.');

export type WrittenBudgets = z.infer<typeof budgetsSchema>;
export type Budgets = WrittenBudgets & typeof DEFAULT_BUDGETS;
