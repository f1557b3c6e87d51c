/** Words on a card. The English template is also the key by which the console translates it. */
export interface Phrase {
  template: string;
  values?: Record<string, string | number>;
}

/** Write `template` as a string literal with `{{name}}` slots; all data goes in `values`. */
export function phrase(template: string, values?: Phrase['values']): Phrase {
  return values ? { template, values } : { template };
}

export function inEnglish({ template, values }: Phrase): string {
  return template.replace(/\{\{(\w+)\}\}/g, (slot, name: string) => String(values?.[name] ?? slot));
}
