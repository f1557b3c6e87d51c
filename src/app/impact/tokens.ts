/** The tokens in a value's compact JSON. */
export type CountTokens = (value: unknown) => number;

/** Counts in OpenAI's o200k_base, which for other vendors' models is an estimate. Its tables are slow to load. */
export async function loadTokenCounter(): Promise<CountTokens> {
  const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base');
  // Text that spells a special token is counted as the plain text that it is.
  return (value) => countTokens(JSON.stringify(value), { disallowedSpecial: new Set() });
}
