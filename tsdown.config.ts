import { resolve } from 'node:path';
import { defineConfig } from 'tsdown';

/**
 * Libraries that load before a first answer. Finding and reading their hundreds of files would take most of the
 * start-up time, and some would bring a second zod, so they are bundled. All others are loaded from node_modules when
 * they are needed.
 */
const LOADED_AT_START = [
  '@ai-sdk',
  '@hono',
  '@modelcontextprotocol/server',
  '@opentelemetry/api',
  'ajv',
  'ajv-formats',
  'commander',
  'fastest-levenshtein',
  'hono',
  'kysely',
  'lru-cache',
  'safe-stable-stringify',
  'undici',
  'zod',
];

const code = defineConfig({
  entry: { cli: 'src/cli/main.ts', index: 'src/index.ts', 'worker/parse': 'src/files/worker/parse.js' },
  platform: 'node',
  target: 'node20.19',
  fixedExtension: false,
  dts: false,
  logLevel: 'warn',
  // The MCP server checks no JSON Schema: the gate does. Its browser shim leaves out the SDK's own copy of Ajv.
  alias: {
    '@modelcontextprotocol/server/_shims': resolve('node_modules/@modelcontextprotocol/server/dist/shimsBrowser.mjs'),
  },
  outputOptions: { comments: { jsdoc: false } },
  deps: { alwaysBundle: LOADED_AT_START.map((name) => new RegExp(`^${name}(/|$)`)), onlyBundle: false },
});

/** The library's public types are written out in full, so they need no type checker to emit. */
const types = defineConfig({
  entry: 'src/index.ts',
  fixedExtension: false,
  dts: { oxc: true, emitDtsOnly: true },
  logLevel: 'warn',
});

export default [code, types];
