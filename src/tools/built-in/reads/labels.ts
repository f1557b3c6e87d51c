interface Labelled {
  name: string;
  label: string;
  labelPlural?: string;
}

function letters(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

/** Whether a label says more than the API name does. "Account Name" for Account's `Name` does not. */
export function isTelling({ name, label }: Labelled, objectLabel = ''): boolean {
  const known = letters(`${objectLabel}${name}`);
  return !label.split(/\s+/).every((word) => known.includes(letters(word)));
}

export function mentions({ name, label, labelPlural = '' }: Labelled, search: string): boolean {
  const wanted = letters(search);
  return [name, label, labelPlural].some((text) => letters(text).includes(wanted));
}
