/** US dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** Tokens, as the provider counted them. `input` includes those read from and written to the cache. */
export type Usage = Record<keyof Price, number>;

const claude = (input: number, output: number): Price => ({
  input,
  output,
  cacheRead: input / 10,
  cacheWrite: input * 1.25,
});
const gpt = (input: number, output: number, cacheRead: number): Price => ({
  input,
  output,
  cacheRead,
  cacheWrite: input,
});

const LIST_PRICES: Record<string, Price> = {
  'anthropic:claude-haiku-4-5': claude(1, 5),
  'anthropic:claude-sonnet-4-5': claude(3, 15),
  'anthropic:claude-sonnet-4-6': claude(3, 15),
  'anthropic:claude-opus-4-5': claude(5, 25),
  'anthropic:claude-opus-4-6': claude(5, 25),
  'openai:gpt-4.1': gpt(2, 8, 0.5),
  'openai:gpt-4.1-mini': gpt(0.4, 1.6, 0.1),
  'openai:gpt-5': gpt(1.25, 10, 0.125),
  'openai:gpt-5-mini': gpt(0.25, 2, 0.025),
};

/** A dated snapshot costs what its model does. */
export function listPrice(provider: string, name: string): Price | undefined {
  return LIST_PRICES[`${provider}:${name.replace(/-\d{4}-?\d\d-?\d\d$/, '')}`];
}

/** In dollars. */
export function costOf({ input, output, cacheRead, cacheWrite }: Usage, price: Price): number {
  const fresh = input - cacheRead - cacheWrite;
  return (
    (fresh * price.input + output * price.output + cacheRead * price.cacheRead + cacheWrite * price.cacheWrite) / 1e6
  );
}
