import { useSuspenseQueries } from '@tanstack/react-query';
import { useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { NotFound } from '../ui/states.tsx';
import { Builder } from './builder.tsx';
import type { ToolForm } from './form.ts';
import { BUILT_IN } from './kinds.ts';
import { kindsQuery, savedQuery, toolsQuery } from './queries.ts';

export function NewToolPage(): ReactNode {
  useSuspenseQueries({ queries: [kindsQuery, savedQuery, toolsQuery] });
  return <Builder saved={{ form: { kind: '' }, base: 0 }} />;
}

export function EditToolPage(): ReactNode {
  const { name } = useParams({ from: '/tools/edit/$name' });
  const [, saved, tools] = useSuspenseQueries({ queries: [kindsQuery, savedQuery, toolsQuery] });
  const newest = saved.data.find((each) => each.type === 'tool' && each.name === name);
  // A built-in has no definition until it is given a tier or a scope.
  const isBuiltIn = tools.data.some((tool) => tool.name === name && tool.kind === BUILT_IN);
  if (!newest && !isBuiltIn) return <NotFound />;
  const form = (newest?.definition ?? { tool: name, kind: BUILT_IN }) as ToolForm;
  return <Builder key={name} saved={{ form, base: newest?.version ?? 0 }} newest={newest} />;
}
