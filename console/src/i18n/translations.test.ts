import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';

/** For each function that takes English text, the positions of that text among its arguments. */
const TEXT_ARGUMENTS = { t: [0], plural: [1, 2], phrase: [0] };

const filesUnder = (folder, pattern) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => pattern.test(name) && !name.includes('.test.'))
    .map((name) => join(folder, name));

function textsIn(path, caller) {
  const source = readFileSync(path, 'utf8');
  if (!caller.test(source)) return [];
  const texts = [];
  const literals = (node) => {
    if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse].flatMap(literals);
    return ts.isStringLiteralLike(node) ? [node.text] : [];
  };
  const visit = (node) => {
    const name = ts.isCallExpression(node) && node.expression.text;
    if (name && caller.test(`${name}(`))
      texts.push(...TEXT_ARGUMENTS[name].flatMap((at) => literals(node.arguments[at])));
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(path, source, ts.ScriptTarget.Latest));
  return texts;
}

const used = new Set([
  ...filesUnder('console/src', /\.tsx?$/).flatMap((path) => textsIn(path, /\b(t|plural)\(/)),
  ...filesUnder('src', /\.ts$/).flatMap((path) => textsIn(path, /\bphrase\(/)),
]);
const slotsOf = (text) => [...new Set(text.match(/\{\{\w+\}\}/g))].sort().join();

describe.each(['pt-BR', 'es'])('%s', (language) => {
  const entries = filesUnder('console/src', new RegExp(`locales.${language}\\.json$`)).flatMap((path) =>
    Object.entries(JSON.parse(readFileSync(path, 'utf8'))),
  );
  const catalog = new Map(entries);

  test('has every text of the console, and every phrase of a card', () => {
    expect([...used].filter((text) => !catalog.get(text))).toEqual([]);
  });

  test('has no text that is out of use', () => {
    expect([...catalog.keys()].filter((text) => !used.has(text))).toEqual([]);
  });

  test('keeps the slots of each text', () => {
    expect(entries.filter(([english, text]) => slotsOf(english) !== slotsOf(text))).toEqual([]);
  });

  test('translates a text the same way in every area', () => {
    expect(entries.filter(([english, text]) => catalog.get(english) !== text)).toEqual([]);
  });
});
