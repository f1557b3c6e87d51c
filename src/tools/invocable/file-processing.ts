import { type JsonObject, sha256 } from '../../core/json.ts';
import { phrase } from '../../core/phrase.ts';
import type { ActionStep, Plan } from '../../core/plan.ts';
import type { Extract } from '../../files/extract.ts';
import { FILE_PROPERTIES, fileIn } from '../file-input.ts';
import { badDefinition } from '../input-rules.ts';
import type { RunContext } from '../kind.ts';
import type { Input } from './inputs.ts';
import { type Invocable, planInvocation } from './plan.ts';

/** The input that receives the file's content, as JSON. The model neither sees nor sets it. */
export function fileDataInput(inputs: Input[]): Input {
  const input = inputs.find(({ name }) => name.toLowerCase() === 'filedata');
  if (input?.schema.type !== 'string' || input.fixed !== undefined) {
    const next = 'Add `@InvocableVariable public String fileData;` to its request, and set no rule for that input.';
    throw badDefinition('A class that processes a file needs a text input named fileData.', next);
  }
  const clash = inputs.find(({ name }) => Object.hasOwn(FILE_PROPERTIES, name));
  if (clash) throw badDefinition(`The input ${clash.name} has the name of a file argument.`, 'Rename it, or hide it.');
  return input;
}

/** The plan holds the extracted content, so what is approved is what the class gets. The card sums it up. */
export async function planWithFile(
  action: Invocable,
  input: Input,
  args: JsonObject,
  context: RunContext,
): Promise<Plan> {
  const { file, sheet } = await fileIn(args, context);
  const { extractFile } = await import('../../files/extract.ts');
  const extract = await extractFile(file, sheet);
  const { header, steps } = await planInvocation(action, args, context);
  const [step] = steps as [ActionStep];
  const [values] = step.body.inputs as [JsonObject];
  const content = sha256(JSON.stringify([extract.text, extract.tables]));
  return {
    header: {
      ...header,
      details: [...(header.details ?? []), { label: phrase('File'), value: file.name }, sizeOf(extract)],
      intent: action.repeatKey ? header.intent : [header.intent ?? null, content],
    },
    steps: [{ ...step, body: { inputs: [{ ...values, [input.wireName]: JSON.stringify(extract) }] } }],
  };
}

function sizeOf({ text, tables }: Extract): NonNullable<Plan['header']['details']>[number] {
  return text === null
    ? { label: phrase('Rows'), value: String(tables.reduce((sum, { rows }) => sum + rows.length, 0)) }
    : { label: phrase('Characters of text'), value: String(text.length) };
}
