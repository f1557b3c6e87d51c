// The three wire formats of the mock model, written from the providers' API references.

/** A request in the same terms whichever format carried it. */
export interface Seen {
  system: string;
  /** The names of the tools on offer. */
  tools: string[];
  /** Every text in the user's role, in order. */
  userTexts: string[];
  /** Every tool result, in order, with the id of the call that it answers. */
  results: { id: string; text: string }[];
}

export interface Answer {
  words: string[];
  calls: { id: string; name: string; args: string }[];
  /** `input` includes `cached`. */
  usage: { input: number; output: number; cached?: number };
  cutOff: boolean;
}

export interface Format {
  /** Throws, as the real services refuse, when a tool call has no result or a result has no call. */
  read(body: Wire): Seen;
  write(answer: Answer): { body: string; ending: string };
}

// biome-ignore lint/suspicious/noExplicitAny: request bodies are whatever the client sent
type Wire = any;

const event = (type: string, data: object = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`;
const halves = (text: string) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
const texts = (content: Wire): string[] =>
  typeof content === 'string' ? [content] : (content ?? []).flatMap((part: Wire) => part.text ?? []);
const textsOf = (messages: Wire[], ...roles: string[]) =>
  messages.filter(({ role }) => roles.includes(role)).flatMap(({ content }) => texts(content));

function paired(callIds: string[], results: Seen['results']): Seen['results'] {
  const answered = results.map(({ id }) => id);
  if (new Set(callIds).size < callIds.length) throw new Error('Tool call ids must be unique.');
  if (callIds.toSorted().join() !== answered.toSorted().join()) {
    throw new Error(`The tool calls [${callIds}] do not match the results [${answered}].`);
  }
  return results;
}

const messages: Format = {
  read(body) {
    const blocks: Wire[] = body.messages.flatMap(({ content }: Wire) => content);
    if (blocks.some((block) => block.text?.trim() === '')) throw new Error('Text blocks must not be empty.');
    return {
      system: texts(body.system).join('\n'),
      tools: (body.tools ?? []).map(({ name }: Wire) => name),
      userTexts: textsOf(body.messages, 'user'),
      results: paired(
        blocks.filter(({ type }) => type === 'tool_use').map(({ id }) => id),
        blocks
          .filter(({ type }) => type === 'tool_result')
          .map((block) => ({ id: block.tool_use_id, text: texts(block.content).join('') })),
      ),
    };
  },
  write({ words, calls, usage: { input, output, cached = 0 }, cutOff }) {
    const blocks: [start: object, deltas: object[]][] = calls.map(({ id, name, args }) => [
      { type: 'tool_use', id, name, input: {} },
      halves(args).map((partial_json) => ({ type: 'input_json_delta', partial_json })),
    ]);
    if (words.length > 0) {
      blocks.unshift([{ type: 'text', text: '' }, words.map((text) => ({ type: 'text_delta', text }))]);
    }
    const usage = { input_tokens: input - cached, cache_read_input_tokens: cached, output_tokens: 1 };
    const stop_reason = cutOff ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn';
    return {
      body: [
        event('message_start', { message: { id: 'msg_1', role: 'assistant', model: 'mock', content: [], usage } }),
        ...blocks.flatMap(([content_block, deltas], index) => [
          event('content_block_start', { index, content_block }),
          ...deltas.map((delta) => event('content_block_delta', { index, delta })),
          event('content_block_stop', { index }),
        ]),
      ].join(''),
      ending:
        event('message_delta', { delta: { stop_reason }, usage: { output_tokens: output } }) + event('message_stop'),
    };
  },
};

const responses: Format = {
  read: ({ input, tools = [] }: { input: Wire[]; tools?: Wire[] }) => ({
    system: textsOf(input, 'system', 'developer').join('\n'),
    tools: tools.map(({ name }) => name),
    userTexts: textsOf(input, 'user'),
    results: paired(
      input.filter(({ type }) => type === 'function_call').map(({ call_id }) => call_id),
      input
        .filter(({ type }) => type === 'function_call_output')
        .map(({ call_id, output }) => ({ id: call_id, text: output })),
    ),
  }),
  write({ words, calls, usage: { input, output, cached = 0 }, cutOff }) {
    const events = [event('response.created', { response: { id: 'resp_1', created_at: 1, model: 'mock' } })];
    if (words.length > 0) {
      const message = { output_index: 0, item: { type: 'message', id: 'msg_1' } };
      events.push(
        event('response.output_item.added', message),
        ...words.map((delta) => event('response.output_text.delta', { item_id: 'msg_1', output_index: 0, delta })),
        event('response.output_item.done', message),
      );
    }
    calls.forEach(({ id, name, args }, index) => {
      const item = { type: 'function_call', id: `fc_${id}`, call_id: id, name };
      const at = { output_index: index + 1 };
      events.push(
        event('response.output_item.added', { ...at, item: { ...item, arguments: '' } }),
        ...halves(args).map((delta) =>
          event('response.function_call_arguments.delta', { ...at, item_id: item.id, delta }),
        ),
        event('response.output_item.done', { ...at, item: { ...item, arguments: args, status: 'completed' } }),
      );
    });
    const usage = { input_tokens: input, input_tokens_details: { cached_tokens: cached }, output_tokens: output };
    return {
      body: events.join(''),
      ending: cutOff
        ? event('response.incomplete', { response: { usage, incomplete_details: { reason: 'max_output_tokens' } } })
        : event('response.completed', { response: { usage } }),
    };
  },
};

const chunk = (data: object) => `data: ${JSON.stringify({ id: 'chat_1', created: 1, model: 'mock', ...data })}\n\n`;
const choice = (delta: object, finish_reason?: string) => chunk({ choices: [{ index: 0, delta, finish_reason }] });

const chatCompletions: Format = {
  read: ({ messages, tools = [] }: { messages: Wire[]; tools?: Wire[] }) => ({
    system: textsOf(messages, 'system').join('\n'),
    tools: tools.map((tool) => tool.function.name),
    userTexts: textsOf(messages, 'user'),
    results: paired(
      messages.flatMap(({ tool_calls }) => tool_calls ?? []).map(({ id }) => id),
      messages
        .filter(({ role }) => role === 'tool')
        .map(({ tool_call_id, content }) => ({ id: tool_call_id, text: content })),
    ),
  }),
  write: ({ words, calls, usage: { input, output, cached = 0 }, cutOff }) => ({
    body: [
      choice({ role: 'assistant' }),
      ...words.map((content) => choice({ content })),
      ...calls.flatMap(({ id, name, args }, index) => [
        choice({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] }),
        ...halves(args).map((piece) => choice({ tool_calls: [{ index, function: { arguments: piece } }] })),
      ]),
    ].join(''),
    ending: [
      choice({}, cutOff ? 'length' : calls.length > 0 ? 'tool_calls' : 'stop'),
      chunk({
        choices: [],
        usage: { prompt_tokens: input, prompt_tokens_details: { cached_tokens: cached }, completion_tokens: output },
      }),
      'data: [DONE]\n\n',
    ].join(''),
  }),
};

export const FORMATS: Record<string, Format> = {
  '/v1/messages': messages,
  '/v1/responses': responses,
  '/v1/chat/completions': chatCompletions,
};
