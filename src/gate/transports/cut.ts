const MAX_OUTPUT_CHARACTERS = 40_000;

/** A tool's output, at a length that a model can take. */
export function cut(text: string): string {
  if (text.length <= MAX_OUTPUT_CHARACTERS) return text;
  return `${text.slice(0, MAX_OUTPUT_CHARACTERS - 100)}\n[Cut: the whole output had ${text.length} characters.]`;
}
