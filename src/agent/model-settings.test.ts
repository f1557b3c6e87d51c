import { expect, test } from 'vitest';
import { modelsFromEnvironment } from './model-settings.ts';

const local = { REINS_MODEL: 'compatible:qwen3:8b', REINS_MODEL_URL: 'http://127.0.0.1:11434/v1/' };

test("sends no provider's key to another's server", () => {
  const models = modelsFromEnvironment({ ...local, OPENAI_API_KEY: 'o', ANTHROPIC_API_KEY: 'a' });
  expect(models()).toMatchObject({ name: 'qwen3:8b', url: 'http://127.0.0.1:11434/v1', key: undefined });
  expect(models('anthropic:x')).toMatchObject({ url: 'https://api.anthropic.com/v1', key: 'a' });
});

test("keeps one model's price and context from another", () => {
  const models = modelsFromEnvironment({ ...local, REINS_MODEL_PRICE: '1,2', REINS_MODEL_CONTEXT: '8000' });
  expect(models()).toMatchObject({ contextTokens: 8000, price: { input: 1, output: 2, cacheRead: 1 } });
  expect(models('compatible:other')).toMatchObject({ contextTokens: 32_000, price: undefined });
});

test.each([
  [{}, 'No model is configured'],
  [{ REINS_MODEL: 'gpt-5' }, 'does not name a model'],
  [{ REINS_MODEL: 'constructor:x' }, 'does not name a model'],
  [{ REINS_MODEL: 'openai:gpt-5' }, 'no key for openai'],
  [{ REINS_MODEL: 'compatible:x' }, 'no usable address'],
  [{ ...local, REINS_MODEL_URL: 'localhost:11434' }, 'no usable address'],
  [{ ...local, REINS_MODEL_CONTEXT: '32k' }, 'REINS_MODEL_CONTEXT'],
  [{ ...local, REINS_MODEL_PRICE: '3' }, 'REINS_MODEL_PRICE'],
])('refuses %o', (env, message) => {
  expect(() => modelsFromEnvironment(env)()).toThrow(message);
});
