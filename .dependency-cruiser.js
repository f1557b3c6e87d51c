/** From the outside in. A layer may import only those after it. */
const LAYERS = [
  'cli',
  'server',
  'mcp',
  'app',
  'agent',
  'gate',
  'definitions',
  'tools',
  'salesforce',
  'files',
  'store',
  'core',
];

const TESTS = '\\.test\\.ts$';

const downwardOnly = LAYERS.slice(1).map((layer, index) => ({
  name: `${layer}-imports-downward`,
  from: { path: `^src/${layer}/`, pathNot: TESTS },
  to: { path: `^src/(${LAYERS.slice(0, index + 1).join('|')})/` },
}));

const rules = [
  ...downwardOnly,
  {
    name: 'every-folder-is-a-layer',
    comment: 'Give a new folder its place in LAYERS.',
    from: {},
    to: { path: '^src/', pathNot: [`^src/(${LAYERS.join('|')})/`, '^src/index\\.ts$'] },
  },
  { name: 'no-cycles', from: {}, to: { circular: true } },
  {
    name: 'kinds-cannot-write',
    comment: 'A kind describes a change as a plan. Only the gate holds a connection that can send it.',
    from: { path: '^src/tools/', pathNot: TESTS },
    to: { path: '^src/salesforce/connection\\.ts$', reachable: true },
  },
  {
    name: 'kinds-open-no-sockets',
    from: { path: '^src/tools/', pathNot: TESTS },
    to: { path: ['node_modules/undici/', '^(node:)?(https?|http2|net|tls)$'] },
  },
  {
    name: 'practice-org-shares-nothing',
    comment: 'A misreading of Salesforce on one side must not be mirrored on the other.',
    from: { path: '^practice-org/', pathNot: TESTS },
    to: { path: '^src/' },
  },
  {
    name: 'practice-org-is-only-started',
    comment: 'Reins reaches the practice org over HTTP. Only the commands that start it import it.',
    from: { path: '^src/', pathNot: [TESTS, '^src/cli/commands/(demo|init|practice-org|test)\\.ts$'] },
    to: { path: '^practice-org/' },
  },
  {
    name: 'product-needs-no-test-code',
    from: { pathNot: TESTS, path: '^(src|practice-org)/' },
    to: { path: ['^test/', TESTS] },
  },
  {
    name: 'console-uses-the-api',
    comment: 'The console reaches Reins over HTTP, and takes only the types of the API from its source.',
    from: { path: '^console/' },
    to: { path: '^(src|practice-org)/', dependencyTypesNot: ['type-only'] },
  },
  { name: 'nothing-imports-the-console', from: { pathNot: '^console/' }, to: { path: '^console/' } },
  { name: 'imports-resolve', from: {}, to: { couldNotResolve: true } },
];

export default {
  forbidden: rules.map((rule) => ({ severity: 'error', ...rule })),
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
