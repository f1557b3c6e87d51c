import { CURSOR_INPUT, paged } from '../../results/pages.ts';
import { freeQuery } from './free-query.ts';
import { readTool, TEXT } from './read-tool.ts';

export const queryRecords = readTool<{ soql: string }>({
  name: 'query_records',
  description:
    'Run a SOQL SELECT and get a table. Use to filter, sort or join records when no narrower tool fits. Does not change records or search free text.',
  required: { soql: TEXT },
  optional: CURSOR_INPUT,
  run: (args, context) => paged(args, context, () => freeQuery(context.org, args.soql)),
});
