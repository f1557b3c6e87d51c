import fc from 'fast-check';
import { expect, test } from 'vitest';
import { boundedArguments, checkArguments } from './arguments.ts';

const check = async (schema, value) =>
  (await checkArguments({ type: 'object', properties: { v: schema }, additionalProperties: false }, { v: value })).v;

test.each([
  [{ type: 'number' }, '12.50', 12.5],
  [{ type: 'integer' }, '100', 100],
  [{ type: ['number', 'null'] }, null, null],
  [{ type: 'boolean' }, 'False', false],
  [{ type: 'string' }, 1042, '1042'],
  [{ type: 'array', items: { type: 'number' } }, '7', [7]],
  [{ type: 'array', items: { type: 'string' } }, '["a","b"]', ['a', 'b']],
])('%j takes %j as %j', async (schema, given, taken) => {
  expect(await check(schema, given)).toEqual(taken);
});

test.each([
  [{ type: 'number' }, ''],
  [{ type: 'number' }, '1,250'],
  [{ type: 'number' }, '007'],
  [{ type: 'number' }, '9007199254740993'],
  [{ type: 'number' }, true],
  [{ type: 'number' }, null],
  [{ type: 'integer' }, 1.5],
  [{ type: 'boolean' }, 1],
  [{ type: 'string' }, null],
  [{ type: 'string' }, 2 ** 60],
  [{ type: 'string', format: 'date' }, '2027-02-30'],
])('%j refuses %j', async (schema, given) => {
  await expect(check(schema, given)).rejects.toMatchObject({ problem: { code: 'invalid_arguments' } });
});

test('text that is taken as a number prints back as the same digits', async () => {
  await fc.assert(
    fc.asyncProperty(fc.stringMatching(/^-?\d{1,20}(\.\d{0,19}[1-9])?$/), async (text) => {
      const taken = await check({ type: 'number' }, text).catch(() => text);
      expect(String(taken)).toBe(text);
    }),
  );
});

test('errors name the valid choices', async () => {
  await expect(check({ enum: ['New', 'Closed'] }, 'Close')).rejects.toThrow('Choose from: Closed, New.');
  const schema = { type: 'object', properties: { topic: {} }, additionalProperties: false };
  await expect(checkArguments(schema, { topik: 1 })).rejects.toThrow('Did you mean topic?');
});

test('each pattern is its own, and one that would backtrack for ever answers', async () => {
  expect(await check({ type: 'string', pattern: '^b+$' }, 'bb')).toBe('bb');
  await expect(check({ type: 'string', pattern: '^(a+)+$' }, `${'a'.repeat(200)}b`)).rejects.toThrow('pattern');
});

test('a schema that cannot be checked refuses', async () => {
  await expect(checkArguments({ $async: true, type: 'object', properties: {} }, {})).rejects.toThrow('$async');
});

test('arguments past a limit are refused', () => {
  expect(() => boundedArguments(JSON.parse(`${'['.repeat(2000)}${']'.repeat(2000)}`))).toThrow('nested');
  expect(() => boundedArguments({ text: 'x'.repeat(4_000_001) })).toThrow('longer');
  expect(() => boundedArguments({ Amount: Number.NaN })).toThrow('finite');
});
