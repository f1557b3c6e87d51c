import { useCallback, useEffect, useState } from 'react';
import stableJson from 'safe-stable-stringify';
import { useMe } from '../api/session.ts';
import { type FormProps, merged, type ToolForm } from './form.ts';

/** A definition, and the saved version that it began from: 0 for none. */
export interface Edit {
  form: ToolForm;
  base: number;
}

export interface Editing extends Edit, FormProps {
  dirty: boolean;
  /** Whether the changes are from an earlier visit. */
  restored: boolean;
  replace(form: ToolForm): void;
  discard(): void;
  /** Says that this form is now that version. What was typed in the meantime is kept. */
  stored(form: ToolForm, version: number): void;
}

/** Changes stay in this browser until they are saved or discarded, so leaving the page loses nothing. */
export function useForm(saved: Edit): Editing {
  const { user } = useMe();
  const key = `reins-tool ${user.org.id} ${user.id} ${saved.form.tool ?? ''}`;
  const [found] = useState<Edit | null>(() => JSON.parse(localStorage.getItem(key) ?? 'null'));
  const [edit, setEdit] = useState(found);
  const dirty = edit !== null && stableJson(edit.form) !== stableJson(saved.form);
  if (edit && !dirty) setEdit(null);
  useEffect(() => {
    if (edit) localStorage.setItem(key, JSON.stringify(edit));
    else localStorage.removeItem(key);
  }, [key, edit]);
  const update = useCallback(
    (next: (form: ToolForm) => ToolForm) =>
      setEdit((before) => ({ ...(before ?? saved), form: next((before ?? saved).form) })),
    [saved],
  );
  const change = useCallback<FormProps['change']>((patch) => update((form) => merged(form, patch)), [update]);
  return {
    ...(edit ?? saved),
    dirty,
    restored: dirty && edit === found,
    change,
    replace: (form) => update(() => form),
    discard: () => setEdit(null),
    stored(form, version) {
      // A new tool's page is left before the effect can run.
      localStorage.removeItem(key);
      setEdit((now) => (now && now.form !== form ? { form: now.form, base: version } : null));
    },
  };
}
