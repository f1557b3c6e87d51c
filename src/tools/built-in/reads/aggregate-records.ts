import { ReinsError } from '../../../core/errors.ts';
import { parseFilter, parseTerm } from '../../../salesforce/soql/parse.ts';
import { AGGREGATES } from '../../../salesforce/soql/syntax.ts';
import { CURSOR_INPUT, paged } from '../../results/pages.ts';
import { freeQuery } from './free-query.ts';
import { readTool, TEXT, TEXTS } from './read-tool.ts';

type Args = { object: string; metrics: string[]; group_by?: string[]; where?: string };

export const aggregateRecords = readTool<Args>({
  name: 'aggregate_records',
  description:
    'Count or total all matching records, largest group first. Use for "how many" and "how much" instead of adding up rows. Does not list records.',
  required: {
    object: TEXT,
    metrics: { ...TEXTS, minItems: 1, description: 'Such as COUNT(Id), SUM(Amount), AVG, MIN, MAX' },
  },
  optional: {
    group_by: { ...TEXTS, description: 'Such as Owner.Name, CALENDAR_YEAR(CloseDate)' },
    where: { ...TEXT, description: 'SOQL condition' },
    ...CURSOR_INPUT,
  },
  run: (args, context) =>
    paged(args, context, async () => {
      const object = await context.org.describe(args.object);
      const groups = (args.group_by ?? []).map(groupOf);
      const metrics = args.metrics.map(metricOf);
      // Salesforce names a column by its path's last part, and would refuse Owner.Name beside Account.Name.
      const labels = Object.fromEntries([...groups, ...metrics].map((term, index) => [`c${index}`, term]));
      const select = Object.entries(labels).map(([alias, term]) => `${term} ${alias}`);
      const clauses = [`SELECT ${select.join(', ')} FROM ${object.name}`];
      // Each part parses by itself, so none can reach into another clause.
      if (args.where?.trim() && parseFilter(args.where)) clauses.push(`WHERE ${args.where}`);
      if (groups.length > 0) clauses.push(`GROUP BY ${groups.join(', ')} ORDER BY ${metrics[0]} DESC NULLS LAST`);
      return freeQuery(context.org, clauses.join(' '), labels);
    }),
});

function groupOf(text: string): string {
  parseTerm(text);
  return text.replace(/\s+/g, '');
}

function metricOf(text: string): string {
  const term = parseTerm(text);
  if (term.kind === 'function' && AGGREGATES.has(term.name)) {
    return term.name === 'COUNT' && term.args.length === 0 ? 'COUNT(Id)' : text.replace(/\s+/g, '');
  }
  const next = `Write one of ${[...AGGREGATES].join(', ')} around a field, such as SUM(Amount).`;
  throw new ReinsError('input', 'invalid_metric', `${text.slice(0, 100)} is no metric.`, next);
}
