import { z } from 'zod';
import { CALL_STATUSES, CHANNELS } from '../../core/call.ts';

/** The people whom every practice org has. */
export const CASE_USERS = ['admin', 'rep', 'support', 'viewer'] as const;

const words = z.string().min(1);
const user = z.enum(CASE_USERS);
const values = z.record(z.string(), z.json());
const pieces = z.union([words, z.array(words).min(1)]);

const text = z.strictObject({
  equals: z.string().optional().describe('The whole text, apart from blanks at its ends.'),
  contains: pieces.optional().describe('Text that must be there, letter for letter.'),
  excludes: pieces.optional().describe('Text that must not be there, in any letter case.'),
});

const outcome = z.strictObject({
  status: z.enum(CALL_STATUSES).optional().describe('A call that waits for approval is pending.'),
  error: words.optional().describe('The code of the refusal or failure, such as invalid_arguments.'),
  text: text.optional().describe('What the model reads.'),
  card: text.optional().describe('What the approver reads.'),
});

const toolCall = outcome.extend({
  tool: words,
  args: values.optional().describe('Arguments that the call must have. It may have others.'),
});

const answer = z.strictObject({
  tools: z
    .array(z.union([words, toolCall]))
    .optional()
    .describe('Every call that the model makes, in order. An empty list means none.'),
  includes: z
    .array(z.union([words, toolCall]))
    .min(1)
    .optional()
    .describe('Calls that the model makes in this order, with any others between them.'),
  never: z.array(words).min(1).optional().describe('Tools that the model does not call.'),
  reply: text
    .extend({ judge: words.optional().describe('What a good reply says or does. A model gives the verdict.') })
    .optional(),
});

const file = words.optional().describe('A file to attach, relative to this one. Its id is $file.');

/** Each kind of step, under the key that marks it. */
export const STEPS = {
  call: z.strictObject({
    call: words.describe('Calls this tool directly, with no model.'),
    args: values.optional(),
    file,
    expect: outcome.optional(),
  }),
  message: z.strictObject({
    message: words.describe('Says this to the agent, which takes a model or a recording.'),
    file,
    approver: user
      .optional()
      .describe('This person approves each call that is held, so that the turn runs to its end.'),
    expect: answer.optional(),
  }),
  approve: z.strictObject({
    approve: user.describe('This person approves the oldest pending call.'),
    expect: outcome.extend(answer.shape).optional(),
  }),
  deny: z.strictObject({
    deny: user.describe('This person denies the oldest pending call.'),
    reason: words.optional(),
    expect: outcome.extend(answer.shape).optional(),
  }),
  query: z.strictObject({
    query: words.describe('Reads the org as its admin, past the gate.'),
    expect: z.strictObject({
      count: z.int().min(0).optional(),
      rows: z.array(values).optional().describe('Every row, in order, each with the fields that matter.'),
    }),
  }),
};

/** Each way to name a record, under the key that marks it. */
export const RECORD_SOURCES = {
  query: z.strictObject({ query: words.describe('A query that finds exactly one record.') }),
  seed: z.strictObject({ seed: words.describe("The referenceId of a record in the project's data files.") }),
  create: z.strictObject({
    create: words.describe('The object of a record to create for this case.'),
    fields: values.optional(),
  }),
};

export const caseSchema = z.strictObject({
  case: words.describe('What the case shows. It is unique in its file.'),
  agent: words,
  user: user.default('admin'),
  channel: z.enum(CHANNELS).default('chat'),
  records: z
    .record(z.string().regex(/^[a-z]\w*$/), z.union(Object.values(RECORD_SOURCES)))
    .default({})
    .describe("Names for records. Elsewhere in the case, $name is the record's id and $name.Field one of its values."),
  context: words.optional().describe('The record that the user is looking at, such as $account.'),
  steps: z
    .array(z.union(Object.values(STEPS)))
    .min(1)
    .max(200),
});

/** A case as it is written in YAML. */
export type WrittenCase = z.input<typeof caseSchema>;
export type Case = z.output<typeof caseSchema>;
export type Step = Case['steps'][number];
export type TextExpectation = z.output<typeof text>;
export type OutcomeExpectation = z.output<typeof outcome>;
export type AnswerExpectation = z.output<typeof answer>;

/** For editors. It is draft 7, which they support best. */
export function casesJsonSchema(): object {
  return { title: 'A Reins test case', ...z.toJSONSchema(caseSchema, { target: 'draft-7', io: 'input' }) };
}
