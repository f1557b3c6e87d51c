import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { readSources } from './files.ts';
import { definitionsSchema } from './json-schema.ts';
import { readYaml } from './read-yaml.ts';

test('schema/definitions.json is current (to update it: npm run docs)', async () => {
  await expect(`${JSON.stringify(definitionsSchema(), null, 2)}\n`).toMatchFileSnapshot(
    '../../schema/definitions.json',
  );
});

test("it accepts the demo's definitions and blanks, and refuses mistakes", async () => {
  const validate = new Ajv({ strictTypes: false }).compile(definitionsSchema());
  const demo = readYaml(await readSources(['demo/agents'])).submissions.map(({ value }) => value);
  expect(demo.length).toBeGreaterThan(10);
  expect([...demo, { agent: 'a', maxTools: null }].filter((value) => !validate(value))).toEqual([]);
  const template = demo.find(({ kind }) => kind === 'soql-template');
  const mistakes = [
    { agent: 'a', maxTools: 101 },
    { ...template, category: 'action' },
    { ...template, object: 'Case' },
    {},
  ];
  expect(mistakes.filter((value) => validate(value))).toEqual([]);
});
