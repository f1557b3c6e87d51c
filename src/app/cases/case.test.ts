import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { readSources } from '../../definitions/files.ts';
import { readYaml } from '../../definitions/read-yaml.ts';
import { casesJsonSchema } from './case.ts';

const schema = casesJsonSchema();

test('schema/cases.json is current (to update it: npm run docs)', async () => {
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../../../schema/cases.json');
});

test("it accepts the demo's cases, and refuses a misspelt key", async () => {
  const validate = new Ajv({ strictTypes: false }).compile(schema);
  const demo = readYaml(await readSources(['demo/tests'])).submissions.map(({ value }) => value);
  expect(demo.length).toBeGreaterThan(10);
  expect(demo.filter((value) => !validate(value))).toEqual([]);
  expect(validate({ case: 'a', agent: 'a', steps: [{ call: 'a', expects: {} }] })).toBe(false);
});
