import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { useHarness } from '../../test/support/harness.ts';
import { verifyAudit } from '../store/audit-verify.ts';
import { applyDefinitions, checkDefinitions } from './apply.ts';
import { diffDefinitions, restoreVersion, retireDefinition, saveDefinition } from './edit.ts';
import { exportDefinitions, toSource } from './export.ts';
import { loadCatalog } from './load-catalog.ts';
import { listVersions } from './stored.ts';

const h = useHarness();

const read = (name, more = '') => `tool: ${name}
kind: soql-template
description: List an account's cases.
query: SELECT Id, Subject FROM Case WHERE AccountId = :account_id
${more}`;
const action = (name, more = '') => `tool: ${name}
kind: record-action
description: Set the status of a case.
object: Case
operation: update
fields:
  Status:
${more}`;
const yaml = (...documents) => documents.join('\n---\n');
const check = (text, options) => checkDefinitions(h.store, h.reader(), [{ path: 'a.yaml', text }], options);
const outcomes = ({ changes }) => changes.map(({ name, outcome, version }) => `${name} ${outcome} ${version}`);
const failure = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );
const code = async (promise) => (await failure(promise)).problem.code;

describe('apply', () => {
  test('a new agent has no tools, serves only admins and has the default ceilings', async () => {
    await h.apply('agent: blank\nprompt:\nmodel: ""\ntools:\naudience:\nmaxTools:\nmaxToolIterations:');
    expect((await loadCatalog(h.store)).agents.get('blank')).toEqual({
      ...{ name: 'blank', version: 1, prompt: '', tools: [], maxTools: 25, maxToolIterations: 6, recipients: 'any' },
      audience: { permissionSets: [], groups: [], users: [] },
      budgets: { rowsReadPerDay: 50_000, recordsWrittenPerDay: 1000, sendsPerDay: 100 },
      approvalRules: [],
      untrusted: {},
    });
    expect(await code(h.as('rep', { agent: 'blank' }).offer())).toBe('not_in_audience');
  });

  test('a change makes a version, which is audited and used at once', async () => {
    const agent = 'agent: versioned\ntools: [versioned]';
    await h.apply(yaml(read('versioned'), agent));
    const report = await h.apply(yaml(read('versioned').replace('List', 'Show'), agent));
    expect(outcomes(report)).toEqual(['versioned updated 2', 'versioned unchanged 1']);
    const { tools } = await h.as('admin', { agent: 'versioned' }).offer();
    expect(tools[0].description).toBe("Show an account's cases.");
    const entries = await h.store.db.selectFrom('audit').selectAll().where('tool', '=', 'versioned').execute();
    expect(entries).toMatchObject(Array(2).fill({ type: 'definition.saved', user_id: h.org.users.admin.id }));
    expect(await verifyAudit(h.store)).toMatchObject({ intact: true });
  });

  test.each([
    ['the same text', (text) => text],
    ['a byte order mark and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['CR alone', (text) => text.replaceAll('\n', '\r')],
    ['comments and empty documents', (text) => `# Cases\n---\n${text}\n---\n# The end\n`],
    ['blank values', (text) => `${text}\ntier:\ncategory: ""\nmaxRows:`],
    ['keys in another order', (text) => text.split('\n').reverse().join('\n')],
  ])('%s makes no new version', async (_, rewrite) => {
    await h.apply(read('steady'));
    const epoch = await h.store.epoch();
    expect(outcomes(await h.apply(rewrite(read('steady'))))).toEqual(['steady unchanged 1']);
    expect(await h.store.epoch()).toBe(epoch);
  });

  test('one error keeps everything from being saved', async () => {
    const [before, epoch] = [await exportDefinitions(h.store), await h.store.epoch()];
    const error = await failure(h.apply(yaml(read('sound'), 'agent: unsound\nmaxTools: 0'), { prune: true }));
    expect(error.message).toContain('test.yaml:8: agent unsound: "maxTools" must be a whole number from 1 to 100');
    expect([await exportDefinitions(h.store), await h.store.epoch()]).toEqual([before, epoch]);
  });

  test('only admins apply', async () => {
    const sources = [{ path: 'a.yaml', text: 'agent: mine' }];
    expect(await code(applyDefinitions(h.store, h.reader('support'), sources))).toBe('admin_only');
  });

  test('prune retires what is absent, unless an agent has it, and never empties the store by accident', async () => {
    const agent = 'agent: keeper\ntools: [kept]';
    await h.apply(yaml(read('kept'), read('dropped'), agent));
    expect((await check(agent, { prune: true })).errors[0].message).toContain('"kept", which would be retired');
    expect(await code(h.apply('# nothing here', { prune: true }))).toBe('no_definitions');
    expect(outcomes(await h.apply(yaml(read('kept'), agent), { prune: true }))).toContain('dropped retired 2');
    expect((await exportDefinitions(h.store)).map(({ path }) => path)).toEqual([
      'agents/keeper.yaml',
      'tools/kept.yaml',
    ]);
    expect((await loadCatalog(h.store)).tools.has('dropped')).toBe(false);
  });

  test('a tool whose class is not in the org is saved as a draft and withheld', async () => {
    const tool = 'tool: later\nkind: apex-class\ndescription: Not deployed yet.\nclass: NotDeployedYet';
    const { drafts } = await h.apply(yaml(tool, 'agent: early\ntools: [later, get_record]'));
    expect(drafts).toMatchObject([{ definition: 'tool later', line: 4 }]);
    const offer = await h.as('admin', { agent: 'early' }).offer();
    expect([offer.tools.map(({ name }) => name), offer.withheld[0].tool]).toEqual([['get_record'], 'later']);
  });

  test('a built-in can be given a tier and a scope', async () => {
    await h.apply('tool: run_report\nkind: built-in\ntier: on-demand\n---\nagent: reporter\ntools: [run_report]');
    const { findable } = await h.as('admin', { agent: 'reporter' }).offer();
    expect(findable).toMatchObject([{ name: 'run_report', category: 'read' }]);
  });

  test('a locked category holds at run time, whatever the database says', async () => {
    await h.apply(yaml(action('tampered'), 'agent: tampered\ntools: [tampered]'));
    const [{ definition }] = await listVersions(h.store.db, { type: 'tool', name: 'tampered' });
    await h.store.commit((tx) => {
      const body = JSON.stringify({ ...definition, category: 'read' });
      tx.append('definitions', {
        type: 'tool',
        name: 'tampered',
        version: 2,
        retired: 0,
        saved_by: '',
        saved_at: 0,
        body,
      });
      tx.advanceEpoch();
    });
    const call = await h.as('admin', { agent: 'tampered' }).call('tampered');
    expect(call).toMatchObject({ status: 'refused', error: { code: 'category_locked' } });
    await h.apply(action('tampered'));
  });
});

describe('errors name the line and the fix', () => {
  const bomb = 'abcdefgh'
    .split('')
    .map((name, at) => `${name}: &${name} [${Array(9).fill(at ? `*${'abcdefgh'[at - 1]}` : 1)}]`);
  test.each([
    ['a misspelt key', 'agent: a\nmaxTool: 3', 2, /"maxTool" is not a known key.*Did you mean maxTools/],
    ["a misspelt key of a kind's", read('t', 'maxRow: 3'), 5, /Did you mean maxRows/],
    ['a misspelt nested key', read('t', 'scope:\n  channel: [chat]'), 6, /Did you mean channels/],
    ['a misspelt audience', 'agent: a\naudience:\n  group: [Managers]', 3, /Did you mean groups/],
    ['a misspelt choice', read('t', 'tier: ondemand'), 5, /Did you mean on-demand/],
    ['a misspelt kind', read('t').replace('soql-', 'soql_'), 2, /Did you mean soql-template/],
    ['a misspelt tool', 'agent: a\ntools:\n  - get_record\n  - query_record', 4, /Did you mean query_records/],
    ['a misspelt object', action('t').replace('Case', 'Caes'), 4, /Did you mean Case/],
    ['a misspelt field', action('t', '  Prioritty:'), 8, /Did you mean Priority/],
    [
      'a misspelt field in a query',
      read('t').replace('query: ', 'query: >\n  ').replace(' WHERE AccountId', '\n  WHERE AcountId'),
      6,
      /Did you mean AccountId/,
    ],
    ['a misspelt object in a scope', read('t', 'scope: { objects: [Acount] }'), 5, /Did you mean Account/],
    ['a misspelt merge field', 'agent: a\nprompt: |\n  Be brief.\n  Greet {{user.nmae}}.', 4, /Did you mean user.name/],
    ['a misspelt picklist to merge', 'agent: a\nprompt: "{{picklist.Case.Staus}}"', 2, /Did you mean Status/],
    ['a missing key', read('t').replace(/description.*\n/, ''), 1, /"description" is missing/],
    ['text for a list', 'agent: a\ntools: get_record', 2, /must be a list/],
    ['maxTools too high', 'agent: a\nmaxTools: 101', 2, /from 1 to 100/],
    ['maxToolIterations too low', 'agent: a\nmaxToolIterations: 2', 2, /from 3 to 25/],
    ['a model with no provider', 'agent: a\nmodel: gpt', 2, /anthropic:NAME/],
    ['a locked read', read('t', 'category: action'), 5, /locked to read\. \w+/],
    ['a locked action', action('t', 'category: read'), 8, /locked to action\. \w+/],
    ["a built-in's name", read('Query_Records'), 1, /Reins's own tools/],
    ["a system tool's name", read('call_tool'), 1, /Reins's own tools/],
    ['a name with no room for a prefix', read('t'.repeat(60)), 1, /at most 48 characters.*MCP/],
    ['a name that is a path', 'agent: ../a', 1, /must start with a letter/],
    ['a name used twice', 'agent: a\n---\nagent: A', 3, /the first is at a.yaml:1/],
    ['a tool listed twice', 'agent: a\ntools: [get_record, get_record]', 2, /listed twice/],
    ['a forgotten separator', 'agent: a\nagent: b', 2, /Put a line with ---/],
    ['a list of definitions', '- agent: a', 1, /not a definition/],
    ['a tab', 'agent: a\naudience:\n\tusers: []', 3, /Indent with spaces/],
    ['a colon in plain text', 'agent: a\nprompt: Note: be brief', 2, /put it in quotes/],
    ['an unknown tag', 'agent: a\nprompt: !!js/function x', 2, /not valid YAML/],
    ['an alias bomb', ['agent: a', ...bomb].join('\n'), 1, /aliases/],
    ['a circular alias', 'agent: a\ntools: &x [*x]', 2, /refers to itself/],
    ['deep nesting', `agent: a\ntools: ${'['.repeat(200)}${']'.repeat(200)}`, 2, /too deeply/],
    ['a huge definition', `agent: a\nprompt: ${'x'.repeat(300_000)}`, 1, /larger than 256 KB/],
    ['a huge file', '#'.repeat(6_000_000), 1, /larger than 2 MB/],
    ['endless documents', '---\n'.repeat(30_000), 1, /over 20,000 documents/],
  ])('%s', async (_, text, line, words) => {
    const { errors } = await check(text);
    expect(errors.map((error) => ({ ...error, words: `${error.message} ${error.fix}` }))).toMatchObject([
      { file: 'a.yaml', line, words: expect.stringMatching(words) },
    ]);
  });

  test('all at once, from syntax to the org, with none that only echoes another', async () => {
    const agent = 'agent: a\ntools: [one, two, three]';
    const { errors } = await check(
      yaml(read('one', 'tier: top\nmaxRow: 1'), action('two', '  Nope:'), agent, 'agent: "b'),
    );
    expect(errors.map(({ line }) => line)).toEqual([5, 6, 15, 18, 20]);
  });

  test('a kind cannot change', async () => {
    await h.apply(read('final'));
    expect((await check(action('final'))).errors).toMatchObject([
      { line: 2, message: expect.stringContaining('kind cannot change') },
    ]);
  });

  test('core tools and system tools must fit, on every channel', async () => {
    const tools = [action('must', 'tier: core'), read('may', 'tier: on-demand')];
    const errorsAt = async (maxTools) =>
      (await check(yaml(...tools, `agent: a\ntools: [must, may]\nmaxTools: ${maxTools}`))).errors;
    expect((await errorsAt(3))[0].message).toContain(
      'mcp channel it must offer 4: must, find_tools, call_tool, check_call',
    );
    expect(await errorsAt(4)).toEqual([]);
  });

  test('a change to a tool is refused when it overfills a saved agent', async () => {
    await h.apply(yaml(read('only'), 'agent: tight\ntools: [only]\nmaxTools: 1'));
    expect((await check(read('only', 'tier: on-demand'))).errors).toMatchObject([{ definition: 'agent tight' }]);
  });

  test('a scope that can never match is a warning', async () => {
    const report = await check(yaml(read('t', 'scope: { agents: [suport] }'), 'agent: support\ntools: [t]'));
    expect([report.errors, report.warnings.map(({ line }) => line)]).toEqual([[], [5, 8]]);
  });

  test('an agent with a mistake in its shape still has its tools checked', async () => {
    expect((await check('agent: a\nmaxTools: 0\ntools: [nope]')).errors.map(({ line }) => line)).toEqual([2, 3]);
  });

  test('an audience that matches nobody is a warning', async () => {
    const users = `[${h.org.users.rep.id}, REP@practice.example, nobody]`;
    const audience = `audience:\n  permissionSets: [sales_rep, Support]\n  groups: [Manager]\n  users: ${users}`;
    const { errors, warnings } = await check(`agent: a\n${audience}`);
    expect([errors, warnings.map(({ key, fix }) => `${key}: ${fix}`)]).toEqual([
      [],
      [
        'audience.permissionSets.1: Did you mean Support_Agent?',
        'audience.groups.0: Did you mean Managers?',
        'audience.users.2: Give their username or id.',
      ],
    ]);
  });

  test('whatever a key holds, the answer is a report and not a crash', async () => {
    const keys = [
      'tool',
      'kind',
      'scope',
      'tier',
      'fields',
      'inputs',
      'query',
      'columns',
      'tools',
      'audience',
      'prompt',
    ];
    const kinds = ['soql-template', 'record-action', 'file-mapping', 'flow', 'built-in'];
    const start = fc.constantFrom({ agent: 'a' }, ...kinds.map((kind) => ({ tool: 't', kind })));
    const noise = fc.dictionary(fc.constantFrom(...keys), fc.jsonValue({ maxDepth: 3 }));
    await fc.assert(
      fc.asyncProperty(start, noise, async (first, rest) => {
        const { errors, changes } = await diffDefinitions(h.store, undefined, [{ ...first, ...rest }]);
        expect(errors.length + changes.length).toBeGreaterThan(0);
        for (const { message, fix } of errors) expect([message, fix]).not.toContain('');
      }),
    );
  });
});

test('any text survives export and apply', async () => {
  const awkward = fc.array(
    fc.constantFrom('a', 'é', ' ', '\n', '\t', '\r', ': ', ' #', '---', '"', "'", 'null', '- ', '007'),
    { minLength: 1 },
  );
  await fc.assert(
    fc.asyncProperty(awkward, async (pieces) => {
      const definition = { agent: 'a', prompt: pieces.join('') };
      const { changes } = await checkDefinitions(h.store, undefined, [toSource(definition)]);
      expect(changes[0].after).toEqual(definition);
    }),
  );
});

describe('editing one definition', () => {
  const save = (name, prompt, base) => saveDefinition(h.store, h.reader(), { agent: name, prompt }, base);

  test('of two admins who began from one version, only the first saves', async () => {
    await save('shared', 'Start', 0);
    const results = await Promise.allSettled([save('shared', 'Mine', 1), save('shared', 'Yours', 1)]);
    expect(results.map(({ reason }) => reason?.problem.code)).toEqual([undefined, 'version_conflict']);
    expect(await code(save('shared', 'Anew', 0))).toBe('version_conflict');
  });

  test('retiring and restoring add versions, and change none', async () => {
    const id = { type: 'agent', name: 'history' };
    await save('history', 'First', 0);
    await save('history', 'Second', 1);
    expect(await code(retireDefinition(h.store, h.reader(), id, 1))).toBe('version_conflict');
    await retireDefinition(h.store, h.reader(), id, 2);
    expect((await loadCatalog(h.store)).agents.has('history')).toBe(false);
    await restoreVersion(h.store, h.reader(), { ...id, version: 1 }, 3);
    const versions = await listVersions(h.store.db, id);
    expect(versions.map(({ definition, retired }) => (retired ? 'retired' : definition.prompt))).toEqual([
      'First',
      'retired',
      'Second',
      'First',
    ]);
    expect(await code(restoreVersion(h.store, h.reader(), { ...id, version: 9 }, 4))).toBe('definition_not_found');
  });

  test('a diff holds both sides and saves nothing', async () => {
    await save('compared', 'Old', 0);
    const { changes } = await diffDefinitions(h.store, h.reader(), [{ agent: 'compared', prompt: 'New' }]);
    expect(changes).toMatchObject([{ outcome: 'updated', before: { prompt: 'Old' }, after: { prompt: 'New' } }]);
    expect((await loadCatalog(h.store)).agents.get('compared').prompt).toBe('Old');
  });
});
