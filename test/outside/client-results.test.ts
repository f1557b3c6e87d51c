import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { describeObject } from '../../src/tools/built-in/reads/describe-object.ts';
import { tabulate } from '../../src/tools/results/table.ts';
import { readJsonFiles } from './data.ts';

const describes = readJsonFiles('describe').filter(({ fields }) => Array.isArray(fields));
const pages = readJsonFiles('recorded/ok').filter(({ response }) => response.body?.totalSize > 0);

async function described(object) {
  const { run } = await describeObject.prepare();
  return (await run({ object: object.name }, { org: { describe: async () => object } })).text;
}

test.each(describes)('describe_object names every field of $file', async (object) => {
  const words = new Set((await described(object)).split(/\W+/));
  expect(object.fields.map(({ name }) => name).filter((name) => !words.has(name))).toEqual([]);
});

test('the widest recorded Account takes at most 960 tokens', async () => {
  const [widest] = describes.filter(({ name }) => name === 'Account').sort((a, b) => b.fields.length - a.fields.length);
  expect(widest.fields.length).toBeGreaterThan(65);
  expect(countTokens(await described(widest))).toBeLessThanOrEqual(960);
});

test.each(pages)('the table of $file holds every value', ({ response: { body } }) => {
  const valuesIn = (node) => {
    if (typeof node !== 'object' || node === null) return node === null ? [] : [String(node)];
    return Object.entries(node.records ?? node).flatMap(([key, value]) =>
      key === 'attributes' ? [] : valuesIn(value),
    );
  };
  const { lines } = tabulate(body.records);
  for (const [index, record] of body.records.entries()) {
    for (const value of valuesIn(record))
      expect(lines[index][0]).toContain(value.replace(/^(\w{15})[A-Z0-5]{3}$/, '$1'));
  }
});
