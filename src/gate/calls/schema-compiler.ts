import { createRequire } from 'node:module';
import { Ajv2020, type ValidateFunction } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { ReinsError } from '../../core/errors.ts';
import type { InputSchema } from '../../tools/kind.ts';

/** Patterns run in linear time, so that no argument can hold the process up. */
function linearRegExp(pattern: string): { test(text: string): boolean; toString(): string } {
  // Few schemas have a pattern, and Ajv cannot wait for an import.
  const { RE2JS }: typeof import('re2js') = createRequire(import.meta.url)('re2js');
  const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
  // Ajv tells patterns apart by their `toString()`.
  return { test: (text) => compiled.matcher(text).find(), toString: () => pattern };
}

const ajv = new Ajv2020({
  allErrors: true,
  verbose: true,
  ownProperties: true,
  strict: false,
  validateSchema: false,
  meta: false,
  addUsedSchema: false,
  logger: false,
  code: { regExp: Object.assign(linearRegExp, { code: 'linearRegExp' }) },
});
formats.default(ajv);

export function compileSchema(schema: InputSchema): ValidateFunction {
  try {
    // An asynchronous validator returns a promise, which would pass for "valid".
    if ('$async' in schema) throw new Error('$async is not allowed');
    return ajv.compile(schema);
  } catch (error) {
    const message = `The tool's input schema cannot be checked: ${error instanceof Error ? error.message : error}.`;
    throw new ReinsError('tool', 'invalid_schema', message, 'Ask an admin to correct the tool.');
  } finally {
    ajv.removeSchema(schema);
  }
}
