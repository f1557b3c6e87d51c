import fc from 'fast-check';
import { expect, test } from 'vitest';
import { useOrgApi } from '../../test/support/org-api.ts';
import { parseSosl } from './sosl.ts';
import { compileTerm, indexText } from './term.ts';

const { admin, rep, support, viewer } = useOrgApi();

const search = (user, sosl) => user.send('GET', `/search?q=${encodeURIComponent(sosl)}`);
const names = ({ body }) => body.searchRecords.map(({ Name }) => Name);

test.each([
  ['cafe aurora', ['Café Aurora']],
  ["o\\'brien\\'s", ["O'Brien's Bakehouse"]],
  ['harborview AND NOT (york OR francisco)', ['Harborview Hotels']],
  ['"hotels new"', ['Harborview Hotels New York']],
  ['"new hotels"', []],
  ['pi?on OR quill*', ['Piñón Roasters', 'Quillon Software']],
  ['quill\\*', []],
])('FIND {%s}', async (term, expected) => {
  expect(names(await search(admin, `FIND {${term}} IN NAME FIELDS RETURNING Account(Name ORDER BY Name)`))).toEqual(
    expected,
  );
});

test('RETURNING takes SOQL clauses, and LIMIT is shared out', async () => {
  const sosl = "FIND {harborview} RETURNING Account(Name WHERE BillingCity IN ('Boston', 'a), b')), Contact LIMIT 3";
  const { body } = await search(admin, sosl);
  expect(body.searchRecords.map(({ attributes }) => attributes.type)).toEqual(['Account', 'Contact', 'Contact']);
});

test.each([
  ['FIND {a}', 'INVALID_SEARCH'],
  ["FIND {o'brien}", 'MALFORMED_SEARCH'],
  ['FIND aurora', 'MALFORMED_SEARCH'],
  ['FIND {aurora} RETURNING Account(Name', 'MALFORMED_SEARCH'],
  ['FIND {aurora} RETURNING Account(AnnualRevenue)', 'INVALID_FIELD'],
  ['FIND {aurora} RETURNING PricebookEntry', 'INVALID_TYPE'],
])('%s is refused', async (sosl, code) => {
  expect((await search(viewer, sosl)).code).toBe(code);
});

test('parameterizedSearch finds only what the user can see', async () => {
  const body = { q: 'harborview', sobjects: [{ name: 'Opportunity', fields: ['Name'] }] };
  const [all, own] = [
    await admin.send('POST', '/parameterizedSearch', body),
    await rep.send('POST', '/parameterizedSearch', body),
  ];
  expect(names(all)).toContain('Harborview Hotels: Care Plan renewal');
  expect(names(own)).not.toContain('Harborview Hotels: Care Plan renewal');
  expect((await support.send('POST', '/parameterizedSearch', body)).code).toBe('INVALID_TYPE');
  expect(names(await rep.send('GET', '/parameterizedSearch?q=fernhill&sobject=Account&Account.fields=Name'))).toEqual([
    'Fernhill Books',
  ]);
});

test('any text, escaped and quoted, stays one term and finds itself', () => {
  fc.assert(
    fc.property(fc.string(), (noise) => {
      const text = `ab ${noise}`;
      const { term, targets } = parseSosl(
        `FIND {"${text.replace(/[?&|!{}[\]()^~*:\\"'+-]/g, '\\$&')}"} RETURNING Lead`,
      );
      expect([targets.length, compileTerm(term)(indexText([text]))]).toEqual([1, true]);
    }),
  );
});
