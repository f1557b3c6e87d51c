import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { api, json, type ReplyOf } from '../api/client.ts';
import type { ToolForm } from './form.ts';
import { BUILT_IN, lookOf } from './kinds.ts';

/** A full check can cost requests to the org, so it waits for a pause in the typing. */
const PAUSE_MS = 300;
const LIVE = { placeholderData: keepPreviousData, gcTime: 5000, refetchOnWindowFocus: false } as const;

export type InputSchema = NonNullable<ReplyOf<'checkTemplate'>['inputSchema']>;
export type TemplateErrors = ReplyOf<'checkTemplate'>['errors'];

export interface Review {
  /** Whether there is enough to check. */
  begun: boolean;
  /** All that saving would find, but for the name and the description. */
  check: UseQueryResult<ReplyOf<'getUnsavedImpact'>>;
  /** The mistakes in the query as it now stands, once they are known. */
  templateErrors: TemplateErrors | undefined;
  schema: InputSchema | undefined;
}

/** What the server makes of the form. The query follows each key, since it needs only cached describes. */
export function useReview(form: ToolForm, savedName: string | undefined): Review {
  const { kind, query = '', inputs = {} } = form;
  const begun = form[lookOf(kind).needs] !== undefined;
  const [settled] = useDebouncedValue(begun ? JSON.stringify(standIn(form, savedName)) : '', PAUSE_MS);
  const check = useQuery({
    ...LIVE,
    queryKey: ['review', 'impact', settled],
    queryFn: () => json(api.impact.$post({ json: { definition: JSON.parse(settled) } })),
    enabled: settled !== '',
  });
  const template = useQuery({
    ...LIVE,
    queryKey: ['review', 'template', query, inputs],
    queryFn: () => json(api.builder.template.$post({ json: { query, inputs } })),
    enabled: query !== '',
  });
  const known = kind === 'soql-template' ? template.data : check.data?.tool;
  const schema = begun ? known?.inputSchema : undefined;
  return {
    begun,
    check,
    templateErrors: query === '' ? [] : template.isPlaceholderData ? undefined : template.data?.errors,
    schema,
  };
}

/** The tool as the model gets it. It follows each key, since the org is not asked. */
export function useMeasure(
  form: ToolForm,
  { check, schema }: Review,
  category: 'read' | 'action',
): ReplyOf<'measureTool'> | undefined {
  const { kind, tool = '', description = '', tier = 'standard' } = form;
  const worded = kind === BUILT_IN ? (check.data?.tool?.description ?? '') : description.trim();
  const wording = { name: tool, description: worded, kind, category, tier };
  const measure = useQuery({
    ...LIVE,
    queryKey: ['review', 'measure', wording, schema],
    queryFn: () => (schema ? json(api.builder.measure.$post({ json: { ...wording, inputSchema: schema } })) : null),
  });
  return (schema && measure.data) ?? undefined;
}

/** The form with a name and a description that are sound, so that the rest can be checked before those are written. */
export function standIn(form: ToolForm, name = 'unsaved_tool'): ToolForm {
  return form.kind === BUILT_IN ? form : { ...form, tool: name, description: 'Not described yet.' };
}
