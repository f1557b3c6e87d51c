import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ApexLexer, ApexParser, CaseInsensitiveInputStream, CommonTokenStream } from '@apexdevtools/apex-parser';
import { CharStreams } from 'antlr4ts';
import { expect, it } from 'vitest';

const ROOT = join(import.meta.dirname, '..');

function classesIn(folder) {
  return readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return /^(\.|node_modules$|dist$)/.test(entry.name) ? [] : classesIn(path);
    return path.endsWith('.cls') ? [path] : [];
  });
}

function syntaxErrorsIn(code) {
  const errors = [];
  const lexer = new ApexLexer(new CaseInsensitiveInputStream(CharStreams.fromString(code)));
  const parser = new ApexParser(new CommonTokenStream(lexer));
  for (const stage of [lexer, parser]) {
    stage.removeErrorListeners();
    stage.addErrorListener({ syntaxError: (_, __, line, ___, message) => errors.push(`line ${line}: ${message}`) });
  }
  parser.compilationUnit();
  return errors;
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
