import { ReinsError } from '../../../core/errors.ts';
import { objectOfId } from '../../../salesforce/ids.ts';
import { readRecords } from '../../../salesforce/records.ts';
import { CURSOR_INPUT, listingOf, paged } from '../../results/pages.ts';
import { type Line, tabulate } from '../../results/table.ts';
import { chosenFields, isPlain } from './chosen-fields.ts';
import { readTool, TEXT, TEXTS } from './read-tool.ts';

export const getRecord = readTool<{ id: string; fields?: string[] }>({
  name: 'get_record',
  description:
    'Read one record: the given fields (Owner.Name works), or all that have a value. Use when you have its id. Does not include child records.',
  required: { id: TEXT },
  optional: { fields: TEXTS, ...CURSOR_INPUT },
  run: (args, context) =>
    paged(args, context, async () => {
      const { org } = context;
      const object = await org.describe((await objectOfId(org, args.id)).name);
      const chosen = args.fields?.length ? await chosenFields(org, object, args.fields) : undefined;
      const fields = chosen ?? object.fields.filter(isPlain).map(({ name }) => name);
      const [record] = await readRecords(org, { object: object.name, fields, values: [args.id] });
      if (!record) {
        const message = `No ${object.name} ${args.id} exists, or this user cannot see it.`;
        throw new ReinsError('salesforce', 'record_not_found', message, 'Check the id, or search for the record.');
      }
      // One record reads best turned on its side. No cell holds a tab.
      const { header, lines } = tabulate([record]);
      const cells = lines[0]?.[0].split('\t') ?? [];
      const pairs = header
        .split('\t')
        .flatMap((name, index) => (chosen || cells[index] ? `${name}\t${cells[index]}` : []));
      const turned = pairs.map((text, index): Line => [text, index === 0 ? 1 : 0]);
      return listingOf(
        `${object.name} field`,
        'field\tvalue',
        turned,
        pairs.length,
        chosen ? [] : ['The others are empty.'],
      );
    }),
});
