import { z } from 'zod';
import type { Kind } from '../tools/kind.ts';
import { KINDS } from '../tools/kinds.ts';
import { BUILT_IN_KIND } from './definition.ts';
import { agentSchema, builtInSchema, commonToolSchema } from './schemas.ts';

type Schema = z.core.JSONSchema.BaseSchema;

/** The JSON Schema of one YAML document, for editors. It is draft 7, which they support best. */
export function definitionsSchema(): Schema {
  const byKind = [...KINDS.map((kind) => [kind.name, toolSchema(kind)]), [BUILT_IN_KIND, convert(builtInSchema)]] as [
    string,
    Schema,
  ][];
  const when = (condition: Schema, schema: Schema): Schema =>
    Object.fromEntries([
      ['if', condition],
      ['then', schema],
    ]);
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'A Reins tool or agent',
    type: 'object',
    properties: { tool: { type: 'string' }, agent: { type: 'string' }, kind: { enum: byKind.map(([name]) => name) } },
    oneOf: [{ required: ['tool', 'kind'] }, { required: ['agent'] }],
    allOf: [
      when({ required: ['agent'] }, convert(agentSchema)),
      ...byKind.map(([name, schema]) => when({ required: ['kind'], properties: { kind: { const: name } } }, schema)),
    ],
  };
}

function toolSchema({ name, category, config }: Kind): Schema {
  const locked = category.lock && { category: z.literal(category.default).optional().describe(category.lock) };
  const common = convert(commonToolSchema.extend({ kind: z.literal(name), ...locked }));
  const own = convert(config);
  return {
    ...own,
    properties: { ...common.properties, ...own.properties },
    required: [...(common.required ?? []), ...(own.required ?? [])],
  };
}

function convert(schema: z.ZodType): Schema {
  const { $schema: _draft, ...converted } = z.toJSONSchema(schema, { target: 'draft-7', io: 'input' });
  return allowingBlanks(converted);
}

/** YAML reads `maxTools:` as null, which Reins takes for not written or, in place of a set of keys, for an empty one. */
function allowingBlanks(schema: Schema): Schema {
  const { properties, required = [], additionalProperties: rest } = schema;
  const orBlank = ({ description, ...inner }: Schema): object =>
    typeof inner.type === 'string' && !inner.enum && inner.const === undefined
      ? { description, ...allowingBlanks(inner), type: [inner.type, 'null'] }
      : { description, anyOf: [inner, { type: 'null' }] };
  const entries = Object.entries(properties ?? {}).map(([key, inner]) => [
    key,
    (required.includes(key) ? allowingBlanks : orBlank)(inner as Schema),
  ]);
  return {
    ...schema,
    ...(properties && { properties: Object.fromEntries(entries) }),
    ...(typeof rest === 'object' && rest.type === 'object' && { additionalProperties: orBlank(rest) as Schema }),
  };
}
