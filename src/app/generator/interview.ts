import { z } from 'zod';
import { askModel } from '../../agent/ask-model.ts';
import { textOf } from '../../agent/entries.ts';
import { type ModelRequest, PROVIDER_OPTIONS } from '../../agent/model-request.ts';
import type { ModelSettings } from '../../agent/model-settings.ts';
import { ReinsError } from '../../core/errors.ts';
import { isOutage } from '../../salesforce/org.ts';

/** The first answer, and two repairs. */
const MOST_ANSWERS = 3;

const SYSTEM =
  'You help a Salesforce admin define one narrow tool for an AI agent. A tool has a short snake_case name, and a ' +
  'description that says what it does, when to use it and what it does not do. Use only the objects and fields that ' +
  'you are shown. Answer with one JSON object and nothing else.';

/** One conversation with the model, in which each answer is checked and a faulty one is sent back. */
export class Interview {
  /** What was wrong with the answers that were sent back. */
  readonly repaired: string[] = [];
  readonly #prompt: ModelRequest['prompt'] = [{ role: 'system', content: SYSTEM }];
  readonly #model: ModelSettings;
  readonly #signal: AbortSignal;

  constructor(model: ModelSettings, signal: AbortSignal) {
    this.#model = model;
    this.#signal = signal;
  }

  /** `accept` sends an answer back by throwing a `ReinsError`. */
  async ask<Answer, T>(question: string, shape: z.ZodType<Answer>, accept: (answer: Answer) => Promise<T>): Promise<T> {
    let message = `${question}\n\nThe JSON Schema of your answer:\n${JSON.stringify(z.toJSONSchema(shape))}`;
    for (let answers = 1; ; answers++) {
      const reply = await this.#say(message);
      try {
        return await accept(parseAnswer(reply, shape));
      } catch (error) {
        if (!(error instanceof ReinsError) || isOutage(error)) throw error;
        if (answers === MOST_ANSWERS) throw gaveUp(error);
        this.repaired.push(error.message);
        message = `That was checked, and it is not right. ${error.message} ${error.problem.next ?? ''}\nAnswer again, in full.`;
      }
    }
  }

  async #say(text: string): Promise<string> {
    this.#prompt.push({ role: 'user', content: [{ type: 'text', text }] });
    const request = { prompt: this.#prompt, providerOptions: PROVIDER_OPTIONS };
    const attempt = await askModel(this.#model, request, this.#signal, () => {});
    if ('error' in attempt) throw attempt.error;
    // Providers refuse a conversation that holds an empty message.
    const reply = textOf(attempt.answer.parts).trim() || '(nothing)';
    this.#prompt.push({ role: 'assistant', content: [{ type: 'text', text: reply }] });
    return reply;
  }
}

export function faulty(message: string, next?: string): ReinsError {
  return new ReinsError('input', 'cannot_generate', message, next);
}

/** Models often put a code fence or a sentence around their JSON. */
function parseAnswer<Answer>(reply: string, shape: z.ZodType<Answer>): Answer {
  let value: unknown;
  try {
    value = JSON.parse(reply.slice(reply.indexOf('{'), reply.lastIndexOf('}') + 1));
  } catch {
    throw faulty('The answer was not a JSON object.');
  }
  const { data, error } = shape.safeParse(value);
  if (error) throw faulty(error.issues.map(({ path, message }) => `${path.join('.')}: ${message}.`).join(' '));
  return data;
}

function gaveUp({ message }: ReinsError): ReinsError {
  return new ReinsError(
    'model',
    'no_sound_proposal',
    `The model made ${MOST_ANSWERS} proposals, and none fits this org. The last fault: ${message}`,
    'Name the object and the fields in your description, or fill in the form yourself.',
  );
}
