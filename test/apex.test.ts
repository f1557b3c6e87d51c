import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { syntaxErrorsIn } from './support/apex-syntax.ts';

const ROOT = join(import.meta.dirname, '..');

function classesIn(folder) {
  return readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return /^(\.|node_modules$|dist$)/.test(entry.name) ? [] : classesIn(path);
    return path.endsWith('.cls') ? [path] : [];
  });
}

const classes = classesIn('.');

it.each(classes)('%s is well-formed Apex', (path) => {
  expect(syntaxErrorsIn(readFileSync(join(ROOT, path), 'utf8'))).toEqual([]);
});

it('ships each executor with a test class', () => {
  const executors = classes.filter((path) => readFileSync(join(ROOT, path), 'utf8').includes('@InvocableMethod'));
  expect(executors).not.toEqual([]);
  expect(classes).toEqual(expect.arrayContaining(executors.map((path) => path.replace('.cls', 'Test.cls'))));
});

it('would notice a syntax error', () => {
  expect(syntaxErrorsIn('public class Broken { Integer one = 1 }')).toEqual([expect.stringContaining("missing ';'")]);
});
