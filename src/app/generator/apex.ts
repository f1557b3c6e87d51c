import { z } from 'zod';
import type { JsonObject } from '../../core/json.ts';
import { EFFECTS } from '../../core/plan.ts';
import { formatOf } from '../../files/format.ts';
import type { FileSource } from '../../files/source.ts';
import type { OrgReader } from '../../salesforce/org.ts';
import { FILE_PROPERTIES } from '../../tools/file-input.ts';
import { objectSchema, valueWithin } from '../../tools/input-rules.ts';
import type { InvocableInputRule } from '../../tools/invocable/config.ts';
import { type ActionDescribe, listActions, type Parameter, pathOf } from '../../tools/invocable/executor.ts';
import { type Input, resolveInputs } from '../../tools/invocable/inputs.ts';
import { CALL_ID, FILE_DATA, identifier, skeleton, type Variable, variable } from './apex-skeleton.ts';
import { faulty } from './interview.ts';
import { type Brief, type Recipe, type Sketch, snakeCase } from './proposal.ts';
import { describeSample, readSample, type Sample } from './sample.ts';

const TASK =
  'Design the inputs of an invocable Apex class for this tool: the few values that the agent must supply. Reins adds ' +
  'callId, and fileData for an attached file, so leave those out. "effects" lists what the class will do.';

const answer = z.object({
  tool: z.string(),
  description: z.string(),
  class: z.string().describe('A name for the class'),
  effects: z.array(z.enum(EFFECTS)).optional(),
  inputs: z.array(variable).max(30),
});
type Answer = z.infer<typeof answer>;

interface Setting {
  org: OrgReader;
  /** The org's invocable classes, in lower case. */
  classes: string[];
  /** The inputs of the admin's class, when it is in the org already. */
  declared: Parameter[] | undefined;
  file: { name: string; format: string; text: string | null; tables: Sample[] } | undefined;
}

export async function apexRecipe(brief: Brief, org: OrgReader): Promise<Recipe<Answer>> {
  const { description, class: named } = brief;
  const classes = (await listActions(org, 'apex')).map(({ name }) => name.toLowerCase());
  const exists = named && classes.includes(named.toLowerCase());
  if (!description) throw faulty('There is nothing to start from.', 'Describe what the class should do.');
  if (named && !exists) assertClassName(named);
  const declared = exists ? (await org.get<ActionDescribe>(pathOf({ family: 'apex', name: named }))).inputs : undefined;
  const file = brief.file && (await outlineOf(brief.file));
  const setting = { org, classes, declared, file };
  const existing = declared?.map(({ name, type, description }) => ({ name, type, description }));
  return {
    async derive() {
      if (!named) throw faulty('Naming the class from a description takes a model.', 'Name the class, or add a model.');
      return sketch({ tool: snakeCase(named), description, class: named, inputs: [] }, setting);
    },
    task: TASK,
    facts: [
      ...(existing
        ? [`The class ${named} exists. Describe its inputs, and add none: ${JSON.stringify(existing)}`]
        : []),
      ...(file ? [`The class processes an attached ${file.format} file.`, ...file.tables.map(describeSample)] : []),
    ],
    objects: [],
    rowsSent: file?.tables[0]?.rows.length ?? 0,
    answer,
    sketch: (given) => sketch({ ...given, class: named ?? given.class }, setting),
  };
}

/** Shaped as the class will get it. None of a document's text is taken. */
async function outlineOf(file: FileSource): Promise<Setting['file']> {
  const format = await formatOf(file);
  const content = format === 'pdf' || format === 'docx' ? { text: '…', tables: [] } : undefined;
  return { name: file.name, format, ...(content ?? { text: null, tables: [await readSample(file)] }) };
}

async function sketch({ tool, inputs: asked, ...rest }: Answer, setting: Setting): Promise<Sketch> {
  const { org, declared, file } = setting;
  const variables = [...asked, CALL_ID, ...(file ? [FILE_DATA] : [])];
  if (!declared) assertNew(rest.class, asked, setting);
  const parameters = declared ?? variables.map(({ list, ...each }) => ({ ...each, maxOccurs: list ? 2000 : 1 }));
  const has = ({ name }: Variable): boolean => parameters.some((each) => each.name === name);
  const rules: Record<string, InvocableInputRule> = Object.fromEntries([
    ...asked.map(({ name, description, object }) => [name, { description, ...(object && { object }) }]),
    ...(has(CALL_ID) ? [[CALL_ID.name, { value: ':call.id' }]] : []),
  ]);
  const inputs = await resolveInputs(org, { family: 'apex' }, parameters, rules);
  const processesFile = file !== undefined || has(FILE_DATA);
  const offered = inputs.filter(({ name, fixed }) => fixed === undefined && name !== FILE_DATA.name);
  const values: JsonObject = Object.fromEntries(inputs.map((input) => [input.wireName, sampleOf(input)]));
  if (file) values[FILE_DATA.name] = JSON.stringify(file);
  return {
    definition: { tool, kind: 'apex-class', ...rest, ...(processesFile && { processesFile }), inputs: rules },
    apex: {
      inputSchema: objectSchema(
        {
          ...(processesFile && FILE_PROPERTIES),
          ...Object.fromEntries(offered.map((each) => [each.name, each.schema])),
        },
        [...(processesFile ? ['file'] : []), ...offered.filter(({ required }) => required).map(({ name }) => name)],
      ),
      receives: { inputs: [values] },
      files: declared ? [] : skeleton(rest.class, rest.description, variables),
    },
  };
}

function assertClassName(name: string): void {
  const [issue] = identifier.safeParse(name).error?.issues ?? [];
  if (issue) throw faulty(`The class name ${name} cannot be used: ${issue.message}.`, 'Choose another.');
}

/** Deploying a skeleton under a name that is taken would replace working code. */
function assertNew(name: string, inputs: Variable[], { classes, file }: Setting): void {
  assertClassName(name);
  if (classes.includes(name.toLowerCase()))
    throw faulty(`The org already has a class ${name}.`, 'Choose another name.');
  const names = [...inputs.map((input) => input.name.toLowerCase()), ...Object.keys(file ? FILE_PROPERTIES : {})];
  const twice = names.find((each, at) => names.indexOf(each) !== at);
  if (twice) throw faulty(`The input name ${twice} is taken.`, 'Choose another.');
}

function sampleOf({ shape, list, schema }: Input): JsonObject[string] {
  const id = '000000000000000AAA';
  if (shape === 'id') return list ? [id] : id;
  return valueWithin(schema, Date.now());
}
