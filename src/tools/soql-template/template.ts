import type { Problem } from '../../core/errors.ts';
import type { OrgReader } from '../../salesforce/org.ts';
import { parseQuery } from '../../salesforce/soql/parse.ts';
import { type Resolved, resolveQuery } from '../../salesforce/soql/resolve.ts';
import { placed, type Query, type SoqlError, type Span } from '../../salesforce/soql/syntax.ts';
import type { InputSchema, PreparedTool, Reach } from '../kind.ts';
import { PAGE_ROWS, paged } from '../results/pages.ts';
import { outlineOf, queryListing } from '../results/query-listing.ts';
import { binder } from './bind.ts';
import type { TemplateConfig } from './config.ts';
import { deriveInputs } from './inputs.ts';
import { type Slot, slotsOf } from './slots.ts';

type Analysis =
  | { errors: [SoqlError, ...SoqlError[]] }
  | { errors?: never; query: Query; slots: Slot[]; inputSchema: InputSchema; reads: Resolved['reads'] };

async function analyse(config: TemplateConfig, org: OrgReader): Promise<Analysis> {
  let query: Query;
  try {
    query = parseQuery(config.query);
  } catch (error) {
    return { errors: [placed(config.query, { start: 0, end: config.query.length }, error)] };
  }
  const { reads, operands, errors } = await resolveQuery(org, config.query, query);
  if (errors[0]) return { errors: [errors[0], ...errors.slice(1)] };
  const slots = slotsOf(query, operands);
  const {
    inputSchema,
    errors: [first, ...rest],
  } = deriveInputs(config, query, slots);
  return first ? { errors: [first, ...rest] } : { query, slots, inputSchema, reads };
}

/** For an editor: the template's input schema, or each mistake with its offsets in the query. */
export async function checkTemplate(
  config: TemplateConfig,
  org: OrgReader,
): Promise<{ inputSchema?: InputSchema; errors: (Problem & Span)[] }> {
  const analysis = await analyse(config, org);
  if (!analysis.errors) return { inputSchema: analysis.inputSchema, errors: [] };
  return { errors: analysis.errors.map(({ problem, span }) => ({ ...problem, ...span })) };
}

export async function prepareTemplate(config: TemplateConfig, org: OrgReader): Promise<PreparedTool> {
  const analysis = await analyse(config, org);
  if (analysis.errors) throw analysis.errors[0];
  const { query, slots, inputSchema, reads } = analysis;
  const bind = binder(config, query, slots);
  const outline = outlineOf(config.query, query);
  const limitInput = slots.find(({ start }) => start === query.limit?.start)?.name;
  const needsRecord = recordNeededBy(slots);
  return {
    inputSchema,
    reach: reachOf(reads),
    ...(needsRecord && { needsRecord }),
    run: (args, context) =>
      paged(args, context, () => {
        const limit = limitInput ? Number(args[limitInput]) : outline.limit;
        return queryListing(context.org, bind(args, context), { ...outline, limit }, config.maxRows ?? PAGE_ROWS);
      }),
  };
}

function reachOf(reads: Resolved['reads']): Reach {
  const objects = [...reads].map(([object, fields]): Reach['objects'][number] => ({
    object,
    operations: ['read'],
    ...(!fields.has('*') && { fields: [...fields] }),
  }));
  return { objects, effects: [] };
}

/** The objects that `:record.id` can belong to, going by the fields that it is compared with. */
function recordNeededBy(slots: Slot[]): PreparedTool['needsRecord'] {
  const targets = slots.flatMap((slot) => {
    if (slot.name !== 'record.id' || !('field' in slot)) return [];
    return [slot.field.type === 'id' ? [slot.object] : slot.field.referenceTo];
  });
  if (targets.length === 0) return undefined;
  return targets.some(({ length }) => length === 0) || [...new Set(targets.flat())];
}
