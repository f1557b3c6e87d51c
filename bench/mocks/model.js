// A Chat Completions endpoint that answers at once. After each user message it streams some tool calls, one a step,
// and then an answer. It refuses a conversation whose last tool result lacks the text that it is given.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const [expected = '', toolSteps, together] = process.argv.slice(2);
const ANSWER =
  'I looked through the open cases. Most concern grinders, and two have waited for over a week. Shall I escalate those?';
let served = 0;
/** @type {(() => void)[]} */
const unfinished = [];

/** @param {object} data */
const event = (data) =>
  `data: ${JSON.stringify({ id: `reply_${served}`, object: 'chat.completion.chunk', created: 1, model: 'mock', ...data })}\n\n`;
/** @param {object} delta @param {string | null} finish_reason */
const choice = (delta, finish_reason = null) => event({ choices: [{ index: 0, delta, finish_reason }] });

/** @param {string} name */
function toolCall(name) {
  const opening = { index: 0, id: `call_${served}`, type: 'function', function: { name, arguments: '' } };
  const pieces = ['{"status":', '"Closed"}'].map((piece) => ({ index: 0, function: { arguments: piece } }));
  return [opening, ...pieces].map((call) => choice({ tool_calls: [call] })).join('') + choice({}, 'tool_calls');
}

function answer() {
  return ANSWER.replace(/\S+\s*/g, (content) => choice({ content })) + choice({}, 'stop');
}

const server = createServer(async (request, response) => {
  const { messages, tools } = /** @type {{ messages: Message[], tools: Tool[] }} */ (await json(request));
  served++;
  const step = (messages.length - 1 - messages.findLastIndex(({ role }) => role === 'user')) / 2;
  const last = JSON.stringify(messages.at(-1)?.content);
  if (step > 0 && !last.includes(expected)) {
    return response.writeHead(400).end(JSON.stringify({ error: { message: `A tool returned ${last}` } }));
  }
  const reply = step < Number(toolSteps) ? toolCall(tools[step]?.function.name ?? '') : answer();
  const usage = event({ choices: [], usage: { prompt_tokens: 2000, completion_tokens: 20, total_tokens: 2020 } });
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write(`${choice({ role: 'assistant' })}${reply}`);
  unfinished.push(() => response.end(`${usage}data: [DONE]\n\n`));
  if (unfinished.length === Number(together)) for (const finish of unfinished.splice(0)) finish();
});
server.keepAliveTimeout = 600_000;
server.listen(0, '127.0.0.1', () => {
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(JSON.stringify({ url: `http://127.0.0.1:${port}/v1` }));
});

/** @typedef {{ role: string, content: unknown }} Message */
/** @typedef {{ function: { name: string } }} Tool */
