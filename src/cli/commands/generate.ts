import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { attachFile } from '../../app/attach.ts';
import { generate, type Proposal } from '../../app/generator/generate.ts';
import { type Brief, GENERATED_KINDS } from '../../app/generator/proposal.ts';
import { savedModels } from '../../app/models.ts';
import { asUser } from '../../app/reins.ts';
import { ReinsError } from '../../core/errors.ts';
import { describeFinding } from '../../definitions/findings.ts';
import type { Invocation } from '../command.ts';
import { oneOf } from '../options.ts';

type Options = Omit<Brief, 'kind' | 'file'> & { file?: string; out?: string };

export async function run({ args, options, settings, env, out }: Invocation<[string], Options>): Promise<number> {
  const kind = oneOf('The kind', args[0], GENERATED_KINDS);
  const proposal = await asUser(settings, async ({ store, org, user, ...home }) => {
    const file = options.file === undefined ? undefined : await attachFile(store, user.id, options.file);
    return generate({ ...options, kind, file }, { store, org, models: savedModels({ store, ...home }, env) });
  });
  const yaml = stringify(proposal.definition, { lineWidth: 0 });
  const files = [{ name: `${proposal.definition.tool}.yaml`, text: yaml }, ...(proposal.apex?.files ?? [])];
  if (options.out) await writeNew(options.out, files);
  for (const remark of remarksOn(proposal)) out.note(remark);
  if (options.out) out.note(`Wrote ${files.map(({ name }) => name).join(', ')} to ${options.out}.`);
  else if (files.length > 1) out.note('Add --out FOLDER to get the class skeleton.');
  out.result(proposal, yaml.trimEnd());
  return proposal.errors.length > 0 ? 1 : 0;
}

function remarksOn({ model, rowsSent, unmapped = [], errors, drafts }: Proposal): string[] {
  return [
    model
      ? `Proposed by ${model}${rowsSent > 0 ? `, which was sent ${rowsSent} of the file's rows` : ''}.`
      : "No model is configured, so this holds only what follows from the query, the headers and the org's fields.",
    ...(unmapped.length > 0 ? [`Columns that go to no field: ${unmapped.join(', ')}.`] : []),
    ...[...errors, ...drafts].map(describeFinding),
    'Nothing was saved. Review it, then save it with "reins apply".',
  ];
}

async function writeNew(folder: string, files: { name: string; text: string }[]): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
    for (const { name, text } of files) await writeFile(join(folder, name), text, { flag: 'wx' });
  } catch (error) {
    const next = 'Name a new folder. No file is ever overwritten.';
    throw new ReinsError('input', 'cannot_write', (error as Error).message, next);
  }
}
