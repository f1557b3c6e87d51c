import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { useOrgApi } from '../support/org-api.ts';
import { outsidePath, readJsonFiles, readJsonLines } from './data.ts';
import expected from './expected-failures.json' with { type: 'json' };
import { Replay } from './replay.ts';

const { admin } = useOrgApi({ project: fileURLToPath(new URL('project', import.meta.url)) });
const names = readdirSync(outsidePath('recorded/sequences'));
const results = readJsonLines('soql/with-results.jsonl');

const shownBy = (step) => step.response.body.records;

async function addCountedAccounts(_, [first]) {
  const { totalSize } = first.response.body.compositeResponse[0].body;
  for (let number = 1; number <= totalSize; number++) await admin.create('Account', { Name: `Account ${number}` });
}

/** What each recording assumes, by the step before which it is set up. */
const ASSUMED = {
  'collection-update': { 2: (replay, steps) => replay.assume(shownBy(steps[1])) },
  'composite-count': { 1: addCountedAccounts },
  'composite-count-invalid-type': { 1: addCountedAccounts },
  'count-and-all-fields': {
    1: (replay, steps) => replay.assume(shownBy(steps[2]).map(({ attributes, Name }) => ({ attributes, Name }))),
  },
  'polymorphic-typeof': {
    2: (replay, steps) => replay.assume(shownBy(steps[1])),
    // The events that the last reply shows are not the one that the recording created.
    10: async (replay, steps) => {
      for (const { Id } of await admin.rows('SELECT Id FROM Event')) await admin.remove('Event', Id);
      await replay.assume(shownBy(steps[9]));
    },
  },
  'query-like': {
    2: async (replay, steps) => {
      const [{ attributes: _, ...settings }] = await admin.rows(
        'SELECT ProfileId, TimeZoneSidKey, LocaleSidKey, LanguageLocaleKey, EmailEncodingKey FROM User LIMIT 1',
      );
      const login = { Username: 'process@practice.example', Email: 'process@practice.example', Alias: 'process' };
      await replay.assume(shownBy(steps[1]), { ...settings, ...login });
    },
  },
};

/** Replays a sequence's first steps, or all of them, and returns the last reply. */
async function replayUpTo(replay, name, count = undefined) {
  const steps = readJsonFiles(`recorded/sequences/${name}`);
  let last;
  for (const [index, step] of steps.slice(0, count).entries()) {
    await ASSUMED[name]?.[index + 1]?.(replay, steps);
    last = await replay.check(step);
  }
  return last;
}

describe('recorded sequences', () => {
  test.each(names.filter((name) => !expected.sequences.some((entry) => entry.name === name)))('%s', async (name) => {
    expect(await replayUpTo(new Replay(admin), name)).toBeDefined();
  });

  test.each(expected.sequences)('$name is expected to differ at step $step', async ({ name, step }) => {
    const replay = new Replay(admin);
    await replayUpTo(replay, name, step - 1);
    const matches = await replay.matches(readJsonFiles(`recorded/sequences/${name}`)[step - 1]);
    expect(matches, 'an entry that now passes must be removed').toBe(false);
  });

  test('at most three are expected to fail', () => {
    expect(expected.sequences.length).toBeLessThanOrEqual(3);
  });
});

describe('recorded query results', () => {
  test.each(results)('$sequence, step $step', async ({ sequence, step, result }) => {
    const replay = new Replay(admin);
    const { body } = await replayUpTo(replay, sequence.split('/').at(-1), step);
    expect(body).toEqual(replay.expected(result));
  });
});

describe('recorded refusals that assume nothing but Account', () => {
  const refusals = readJsonFiles('recorded/errors').filter(({ file }) =>
    /^functions-(create-(invalid-api-version|invalid-field|unknown-object)|query-)|^php-sobject-not-found/.test(file),
  );
  test.each(refusals)('$file', async (refusal) => {
    await new Replay(admin).check(refusal);
  });
});
